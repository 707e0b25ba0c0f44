<?xml version="1.0"?>
<ruleset name="selectcache">
    <file>.</file>
    <exclude-pattern type="relative">^build/*</exclude-pattern>
    <exclude-pattern type="relative">^packaging/*</exclude-pattern>
    <!-- PHP's runner unpacks the docker-compose test here while the linters run. -->
    <exclude-pattern type="relative">^tests/shipping/docker_compose*\.php$</exclude-pattern>
    <arg name="extensions" value="php,inc/php,phpt/php"/>
    <arg name="basepath" value="."/>
    <arg name="parallel" value="2"/>

    <rule ref="PSR12"/>

    <rule ref="Generic.PHP.RequireStrictTypes">
        <exclude-pattern>*/tests/*</exclude-pattern>
        <exclude-pattern>*.stub.php</exclude-pattern>
    </rule>

    <!-- A test is one script inside the sections of a .phpt file, a stub declares a whole extension,
         and WordPress takes one file for a page cache. -->
    <rule ref="PSR1.Files.SideEffects">
        <exclude-pattern>*/harness/wordpress/*</exclude-pattern>
        <exclude-pattern>*/advanced-cache.php</exclude-pattern>
        <exclude-pattern>*/tests/*</exclude-pattern>
    </rule>
    <rule ref="PSR1.Classes.ClassDeclaration">
        <exclude-pattern>*.phpt</exclude-pattern>
        <exclude-pattern>*.stub.php</exclude-pattern>
        <exclude-pattern>*/advanced-cache.php</exclude-pattern>
    </rule>
    <rule ref="PSR12.Files.FileHeader">
        <exclude-pattern>*.phpt</exclude-pattern>
    </rule>
</ruleset>
