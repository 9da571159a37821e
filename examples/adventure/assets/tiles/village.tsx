<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="village" tilewidth="88" tileheight="102" tilecount="15" columns="0">
 <tile id="0">
  <image source="village/inn.png" width="88" height="78"/>
  <objectgroup draworder="index"><object id="1" x="7" y="36" width="74" height="40"/></objectgroup>
 </tile>
 <tile id="1">
  <image source="village/cottage.png" width="72" height="72"/>
  <objectgroup draworder="index"><object id="1" x="7" y="34" width="58" height="36"/></objectgroup>
 </tile>
 <tile id="2">
  <image source="village/mill.png" width="56" height="86"/>
  <objectgroup draworder="index"><object id="1" x="6" y="58" width="44" height="26"/></objectgroup>
 </tile>
 <tile id="3">
  <image source="village/sails.png" width="80" height="102"/>
  <animation><frame tileid="3" duration="200"/><frame tileid="4" duration="200"/><frame tileid="5" duration="200"/><frame tileid="6" duration="200"/><frame tileid="7" duration="200"/><frame tileid="8" duration="200"/></animation>
 </tile>
 <tile id="4">
  <image source="village/sails2.png" width="80" height="102"/>
 </tile>
 <tile id="5">
  <image source="village/sails3.png" width="80" height="102"/>
 </tile>
 <tile id="6">
  <image source="village/sails4.png" width="80" height="102"/>
 </tile>
 <tile id="7">
  <image source="village/sails5.png" width="80" height="102"/>
 </tile>
 <tile id="8">
  <image source="village/sails6.png" width="80" height="102"/>
 </tile>
 <tile id="9">
  <image source="village/well.png" width="32" height="40"/>
  <objectgroup draworder="index"><object id="1" x="5" y="28" width="22" height="10"/></objectgroup>
 </tile>
 <tile id="10">
  <image source="village/oak.png" width="52" height="58"/>
  <objectgroup draworder="index"><object id="1" x="21" y="50" width="10" height="6"/></objectgroup>
 </tile>
 <tile id="11">
  <image source="village/cherry.png" width="52" height="58"/>
  <objectgroup draworder="index"><object id="1" x="21" y="50" width="10" height="6"/></objectgroup>
 </tile>
 <tile id="12">
  <image source="village/pine.png" width="36" height="54"/>
  <objectgroup draworder="index"><object id="1" x="13" y="46" width="10" height="6"/></objectgroup>
 </tile>
 <tile id="13">
  <image source="village/bridge.png" width="56" height="48"/>
 </tile>
 <tile id="14">
  <image source="village/mouth.png" width="48" height="40"/>
 </tile>
</tileset>
