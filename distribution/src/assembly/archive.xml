<!-- Not made from target/croniq, which may hold a developer's own plugins. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats><format>tar.gz</format></formats>
  <componentDescriptors><componentDescriptor>src/assembly/croniq.xml</componentDescriptor></componentDescriptors>
  <fileSets>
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
