<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="land" tilewidth="8" tileheight="8" spacing="1" margin="1" tilecount="12" columns="4">
 <tileoffset x="-1" y="2"/>
 <properties>
  <property name="season" value="spring"/>
 </properties>
 <image source="../art/land.png" trans="ff00ff" width="37" height="28"/>
 <tile id="1" type="wall" probability="0.25">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="2" width="6" height="5"/>
   <object id="2" x="0" y="8">
    <polygon points="0,0 8,0 8,-8"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="5" duration="100"/>
   <frame tileid="6" duration="300"/>
  </animation>
 </tile>
</tileset>
