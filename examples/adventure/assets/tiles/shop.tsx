<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="shop" tilewidth="84" tileheight="44" tilecount="6" columns="0">
 <tile id="0">
  <image source="shop/counter.png" width="84" height="32"/>
  <objectgroup draworder="index"><object id="1" x="2" y="16" width="80" height="14"/></objectgroup>
 </tile>
 <tile id="1">
  <image source="shop/shelf.png" width="48" height="44"/>
  <objectgroup draworder="index"><object id="1" x="2" y="34" width="44" height="8"/></objectgroup>
 </tile>
 <tile id="2">
  <image source="shop/keeper.png" width="20" height="28"/>
  <objectgroup draworder="index"><object id="1" x="5" y="22" width="10" height="4"/></objectgroup>
  <animation><frame tileid="2" duration="700"/><frame tileid="3" duration="700"/></animation>
 </tile>
 <tile id="3">
  <image source="shop/keeper2.png" width="20" height="28"/>
 </tile>
 <tile id="4">
  <image source="shop/rug.png" width="64" height="40"/>
 </tile>
 <tile id="5">
  <image source="shop/window.png" width="13" height="13"/>
 </tile>
</tileset>
