// Start-up for QEMU's sim machine with the de233_fpu core. See cpu.h.
//
// The compiler is the ESP8266's. Its libgcc leaves out what that chip has in ROM, and its assembler knows neither
// an FPU nor division, so those instructions are spelt out by their fields.
    .macro rrr op2, op1, r, s, t
    .byte \t << 4, \r << 4 | \s, \op2 << 4 | \op1
    .endm
    .macro toFloatRegister f, a
    rrr 15, 10, \f, \a, 5
    .endm
    .macro returnF0
    rrr 15, 10, 2, 0, 4
    ret
    .endm

    .macro function name
    .global \name
    .type \name, @function
    .balign 4
\name:
    .endm

    .section .reset, "ax"
function _start
    j 1f
    .literal_position
1:  movi a1, stackTop
    movi a2, 1
    rrr 1, 3, 14, 0, 2  // wsr a2, cpenable
    movi a2, 15
    wsr a2, ps          // Out of exception mode, with interrupts off.
    rsync
    movi a3, onFault
    wsr a3, excsave1
    movi a2, boot
    callx0 a2

    .section .fault, "ax"
function fault
    rsr a2, epc1
    rsr a3, excsave1
    callx0 a3

    .text
function readInstructionCounter
    rsr a2, ccount
    ret

function readStackPointer
    mov a2, a1
    ret

function callSimulator
    rrr 0, 0, 5, 1, 0  // simcall
    ret

    .macro onTwoFloats name, op2
function \name
    toFloatRegister 0, 2
    toFloatRegister 1, 3
    rrr \op2, 10, 0, 0, 1
    returnF0
    .endm
    onTwoFloats __addsf3, 0
    onTwoFloats __subsf3, 1
    onTwoFloats __mulsf3, 2

function __floatsisf
    rrr 12, 10, 0, 2, 0
    returnF0

function __floatunsisf
    rrr 13, 10, 0, 2, 0
    returnF0

function __fixunssfsi
    toFloatRegister 0, 2
    rrr 14, 10, 2, 0, 0
    ret

    .macro onTwoIntegers name, op2
function \name
    rrr \op2, 2, 2, 2, 3
    ret
    .endm
    onTwoIntegers __udivsi3, 12
    onTwoIntegers __divsi3, 13
    onTwoIntegers __umodsi3, 14
