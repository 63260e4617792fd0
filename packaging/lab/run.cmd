@echo off
rem SPDX-License-Identifier: BSD-3-Clause
rem Starts the lab on Windows, whose QEMU cannot share a folder.
setlocal
cd /d "%~dp0"
set "PATH=%PATH%;%ProgramFiles%\qemu"
if not exist in mkdir in
if not exist out mkdir out
if not exist work.qcow2 copy system\empty.qcow2 work.qcow2 >nul

@WINDOWS@

if errorlevel 1 (
	echo The lab needs QEMU 7.2 or later: see README.txt.
	pause
) else (
	tar -xf out.tar -C out
)
