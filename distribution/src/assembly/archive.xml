<!-- Not made from target/croniq, which may hold a developer's own plugins. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats><format>tar.gz</format></formats>
  <componentDescriptors><componentDescriptor>src/assembly/croniq.xml</componentDescriptor></componentDescriptors>
  <fileSets>
    <!-- Entries for the folders themselves, which tar would otherwise create under the umask of whoever unpacks. -->
    <fileSet>
      <directory>src/bin</directory>
      <outputDirectory>/</outputDirectory>
      <excludes><exclude>*/**</exclude></excludes>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>src/bin</directory>
      <outputDirectory>plugins</outputDirectory>
      <excludes><exclude>*/**</exclude></excludes>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.parent.basedir}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE-*</include>
        <include>Croniqfile.example</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.parent.basedir}/deploy/systemd</directory>
      <outputDirectory>systemd</outputDirectory>
    </fileSet>
  </fileSets>
</assembly>
