# Shared by the scripts in this folder, which set $root first: the JDK, the build and its class archive.
# shellcheck shell=bash disable=SC2034,SC2154

fail() {
  echo "millrace: $1" >&2
  exit 1
}

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null ||
  fail "cannot find $java. Install a JDK, 17 or later, and put it on PATH or in JAVA_HOME."
java_options=("@$root/bin/jvm.options" "@$root/bin/launcher.options" "-Dmillrace.root=$root")

launcher=$root/engine/launcher/target
classpath_file=$launcher/classpath.txt # Every build writes it last.
archives=$launcher/class-archives

# Sets $entries to the build's class path.
read_classpath() {
  [[ -s $classpath_file ]] || return 1
  IFS=: read -r -a entries <<<"$launcher/classes:$(<"$classpath_file")"
}

# Prints what the names of the archives for this JDK and this checkout start with.
archive_prefix() {
  local checksum
  checksum=$(cksum "$(readlink -f "$(command -v "$java")")" "$classpath_file" | cksum)
  echo "$archives/${checksum%% *}"
}

# Whether the archive in this folder is complete, and nothing was built since it was begun.
is_current() {
  local newer
  [[ -f $1/classes.jsa ]] &&
    newer=$(find "$classpath_file" "${entries[@]}" -newer "$1/begun" -print -quit 2>/dev/null) &&
    [[ -z $newer ]]
}

# Sets $archive to the folder of the archive to use, if there is one.
find_archive() {
  for archive in "$(archive_prefix)".*; do
    if is_current "$archive"; then return 0; fi
  done
  return 1
}
