<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="props" tilewidth="32" tileheight="32" tilecount="48" columns="8">
 <image source="props.png" width="256" height="192"/>
 <tile id="0">
  <animation><frame tileid="0" duration="140"/><frame tileid="1" duration="140"/><frame tileid="2" duration="140"/><frame tileid="3" duration="140"/><frame tileid="4" duration="140"/><frame tileid="5" duration="140"/></animation>
 </tile>
 <tile id="6">
  <objectgroup draworder="index"><object id="1" x="13" y="26" width="6" height="4"/></objectgroup>
  <animation><frame tileid="6" duration="120"/><frame tileid="7" duration="120"/><frame tileid="8" duration="120"/><frame tileid="9" duration="120"/></animation>
 </tile>
 <tile id="10">
  <animation><frame tileid="10" duration="220"/><frame tileid="11" duration="220"/><frame tileid="12" duration="220"/><frame tileid="13" duration="220"/><frame tileid="14" duration="220"/><frame tileid="15" duration="220"/></animation>
 </tile>
 <tile id="16">
  <objectgroup draworder="index"><object id="1" x="12" y="26" width="8" height="4"/></objectgroup>
  <animation><frame tileid="16" duration="600"/><frame tileid="17" duration="600"/></animation>
 </tile>
 <tile id="18">
  <objectgroup draworder="index"><object id="1" x="7" y="24" width="18" height="6"/></objectgroup>
  <animation><frame tileid="18" duration="260"/><frame tileid="19" duration="260"/><frame tileid="20" duration="260"/><frame tileid="21" duration="260"/></animation>
 </tile>
 <tile id="22">
  <objectgroup draworder="index"><object id="1" x="7" y="24" width="18" height="6"/></objectgroup>
  <animation><frame tileid="22" duration="260"/><frame tileid="23" duration="260"/><frame tileid="24" duration="260"/><frame tileid="25" duration="260"/></animation>
 </tile>
 <tile id="26">
  <animation><frame tileid="26" duration="520"/><frame tileid="27" duration="520"/></animation>
 </tile>
 <tile id="28">
  <animation><frame tileid="28" duration="640"/><frame tileid="29" duration="640"/></animation>
 </tile>
 <tile id="30">
  <objectgroup draworder="index"><object id="1" x="7" y="23" width="18" height="7"/></objectgroup>
 </tile>
 <tile id="31">
  <objectgroup draworder="index"><object id="1" x="9" y="24" width="14" height="6"/></objectgroup>
 </tile>
 <tile id="32">
  <objectgroup draworder="index"><object id="1" x="10" y="25" width="12" height="5"/></objectgroup>
 </tile>
 <tile id="34">
  <objectgroup draworder="index"><object id="1" x="10" y="20" width="12" height="10"/></objectgroup>
 </tile>
 <tile id="35">
  <objectgroup draworder="index"><object id="1" x="0" y="26" width="32" height="4"/></objectgroup>
 </tile>
 <tile id="36">
  <objectgroup draworder="index"><object id="1" x="12" y="26" width="8" height="4"/></objectgroup>
 </tile>
 <tile id="37">
  <objectgroup draworder="index"><object id="1" x="14" y="26" width="4" height="4"/></objectgroup>
 </tile>
 <tile id="40">
  <objectgroup draworder="index"><object id="1" x="12" y="26" width="8" height="4"/></objectgroup>
 </tile>
 <tile id="42">
  <objectgroup draworder="index"><object id="1" x="7" y="22" width="18" height="8"/></objectgroup>
 </tile>
</tileset>
