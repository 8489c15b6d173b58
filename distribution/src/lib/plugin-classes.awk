# Java 17 leaves the classes of plugins out of its class list, though it can archive them if it is told their supertypes.
# This reads the log of -Xlog:class+load=debug, which has two lines for each class, and writes a list that has them too.

$2 == "source:" {
  name = $1
  gsub(/\./, "/", name)
  source = $3
  next
}

# Of two classes with one name, an archive takes only the first. Lambdas and proxies have no file.
$1 == "klass:" && !(name in listed) && source ~ /^(shared$|jrt:|file:)/ && name !~ /\/0x/ {
  line = name " id: " ++count
  if (/PluginClassLoader/) {
    # The list has no way to quote a path.
    if (source ~ /%/ || !($4 in id)) next
    line = line " super: " id[$4]
    for (i = 5; i < NF && $i != "loader:"; i++) {
      if (i > 5 && !($i in id)) next
      line = line " " (i == 5 ? $i : id[$i])
    }
    line = line " source: " substr(source, length("file:") + 1)
  }
  listed[name]
  id[$2] = count
  print line
}
