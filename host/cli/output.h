#pragma once

#include <functional>
#include <vector>

#include "export/export.h"

namespace midge::host {

/// A closed pipe and a limit on the size of files would otherwise end the program without a word.
void makeWriteFailuresErrors();

/// Throws FileError if anything printed was lost.
void flushStandardOutput();

/// Writes every file beside its place, making folders as needed, has `report` print, and only then puts them all in
/// place. A failure, which throws FileError, or an interrupt so leaves what was there. It refuses to change a file
/// that was input.
void writeFiles(const std::vector<OutputFile>& files, const std::function<void()>& report);

/// A Makefile rule that makes `output` depend on every file that was input.
std::string dependencyRule(const std::filesystem::path& output);

}  // namespace midge::host
