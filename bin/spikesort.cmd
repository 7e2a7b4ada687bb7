@echo off
rem Runs spikesort on Windows: an unpacked release, or a checkout after "mvn package".
setlocal
set "app=%~dp0..\app"
if not exist "%app%\spikesort.jar" set "app=%~dp0..\cli\target"
if not exist "%app%\spikesort.jar" (
  echo spikesort: it is not built yet. Run "mvn package" in its directory. 1>&2
  exit /b 1
)
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" "@%~dp0jvm.options" %SPIKESORT_JAVA_OPTS% -jar "%app%\spikesort.jar" %*
if %errorlevel% equ 9009 echo spikesort: Java was not found. Install JDK 25 or later, or set JAVA_HOME. 1>&2
exit /b %errorlevel%
