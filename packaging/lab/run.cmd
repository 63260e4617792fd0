@echo off
rem SPDX-License-Identifier: BSD-3-Clause
rem Starts the lab on Windows, whose QEMU cannot share a folder.
setlocal
rem Unlike cd, this also reaches a folder on the network.
pushd "%~dp0" || goto failed
if not exist system\machine.cfg (
	echo Unpack the whole lab, and start run.cmd in its folder.
	goto failed
)
set "PATH=%PATH%;%ProgramFiles%\qemu"
if not exist in mkdir in
if not exist out mkdir out
if not exist work.qcow2 copy system\empty.qcow2 work.qcow2 >nul

@WINDOWS@

rem A crash gives a negative status.
if %errorlevel% neq 0 (
	echo The lab needs QEMU 7.2 or later, and can run only once at a time.
	echo See README.txt.
	goto failed
)
tar -xf out.tar -C out || goto failed
popd
exit /b 0

rem The window would close before anyone had read the message.
:failed
pause
popd
exit /b 1
