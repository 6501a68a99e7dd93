# shellcheck shell=sh
# Sourced by the start scripts. Sets $java and $java_version, or exits with the reason.

fail() {
  printf 'hideseek: %s\n' "$1" >&2
  exit 2
}

if [ -n "${JAVA_HOME:-}" ]; then
  java=$JAVA_HOME/bin/java
  [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which holds no bin/java; point it at a JDK 17 or later"
else
  java=$(command -v java) || fail "found no Java; install a JDK 17 or later, or set JAVA_HOME"
fi

# The release file tells the version without the cost of starting a JVM.
java_version=
java_release=$(readlink -f "$java" 2>/dev/null) || java_release=$java
java_release=${java_release%/bin/java}/release
if [ -r "$java_release" ]; then
  while IFS='="' read -r key _ value _; do
    [ "$key" = JAVA_VERSION ] && java_version=$value
  done <"$java_release"
fi
[ -n "$java_version" ] || java_version=$("$java" -version 2>&1 | sed -n 's/.* version "\([^"]*\)".*/\1/p')
java_major=${java_version%%[!0-9]*}
[ "${java_major:-0}" -ge 17 ] || fail "$java is Java ${java_version:-of an unknown version}; install a JDK 17 or later, or set JAVA_HOME"
