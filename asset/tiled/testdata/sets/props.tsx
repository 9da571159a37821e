<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="12" tileheight="20" tilecount="2" columns="0" objectalignment="bottom">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <image width="6" height="4" source="../art/rock.png"/>
 </tile>
 <tile id="7" type="plant">
  <properties>
   <property name="burns" type="bool" value="true"/>
   <property name="health" type="int" value="1"/>
  </properties>
  <image width="12" height="20" source="../art/tree.png"/>
 </tile>
</tileset>
