#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
