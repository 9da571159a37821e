<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="terrain" tilewidth="16" tileheight="16" tilecount="1280" columns="32">
 <image source="terrain.png" width="512" height="640"/>
 <tile id="576">
  <animation><frame tileid="576" duration="180"/><frame tileid="577" duration="180"/><frame tileid="578" duration="180"/><frame tileid="579" duration="180"/></animation>
 </tile>
 <tile id="580">
  <animation><frame tileid="580" duration="180"/><frame tileid="581" duration="180"/><frame tileid="582" duration="180"/><frame tileid="583" duration="180"/></animation>
 </tile>
 <tile id="584">
  <animation><frame tileid="584" duration="180"/><frame tileid="585" duration="180"/><frame tileid="586" duration="180"/><frame tileid="587" duration="180"/></animation>
 </tile>
 <tile id="588">
  <animation><frame tileid="588" duration="180"/><frame tileid="589" duration="180"/><frame tileid="590" duration="180"/><frame tileid="591" duration="180"/></animation>
 </tile>
 <tile id="592">
  <animation><frame tileid="592" duration="180"/><frame tileid="593" duration="180"/><frame tileid="594" duration="180"/><frame tileid="595" duration="180"/></animation>
 </tile>
 <tile id="596">
  <animation><frame tileid="596" duration="180"/><frame tileid="597" duration="180"/><frame tileid="598" duration="180"/><frame tileid="599" duration="180"/></animation>
 </tile>
 <tile id="600">
  <animation><frame tileid="600" duration="180"/><frame tileid="601" duration="180"/><frame tileid="602" duration="180"/><frame tileid="603" duration="180"/></animation>
 </tile>
 <tile id="604">
  <animation><frame tileid="604" duration="180"/><frame tileid="605" duration="180"/><frame tileid="606" duration="180"/><frame tileid="607" duration="180"/></animation>
 </tile>
 <tile id="608">
  <animation><frame tileid="608" duration="180"/><frame tileid="609" duration="180"/><frame tileid="610" duration="180"/><frame tileid="611" duration="180"/></animation>
 </tile>
 <tile id="612">
  <animation><frame tileid="612" duration="180"/><frame tileid="613" duration="180"/><frame tileid="614" duration="180"/><frame tileid="615" duration="180"/></animation>
 </tile>
 <tile id="616">
  <animation><frame tileid="616" duration="180"/><frame tileid="617" duration="180"/><frame tileid="618" duration="180"/><frame tileid="619" duration="180"/></animation>
 </tile>
 <tile id="620">
  <animation><frame tileid="620" duration="180"/><frame tileid="621" duration="180"/><frame tileid="622" duration="180"/><frame tileid="623" duration="180"/></animation>
 </tile>
 <tile id="624">
  <animation><frame tileid="624" duration="180"/><frame tileid="625" duration="180"/><frame tileid="626" duration="180"/><frame tileid="627" duration="180"/></animation>
 </tile>
 <tile id="628">
  <animation><frame tileid="628" duration="180"/><frame tileid="629" duration="180"/><frame tileid="630" duration="180"/><frame tileid="631" duration="180"/></animation>
 </tile>
 <tile id="632">
  <animation><frame tileid="632" duration="180"/><frame tileid="633" duration="180"/><frame tileid="634" duration="180"/><frame tileid="635" duration="180"/></animation>
 </tile>
 <tile id="636">
  <animation><frame tileid="636" duration="180"/><frame tileid="637" duration="180"/><frame tileid="638" duration="180"/><frame tileid="639" duration="180"/></animation>
 </tile>
 <tile id="640">
  <animation><frame tileid="640" duration="180"/><frame tileid="641" duration="180"/><frame tileid="642" duration="180"/><frame tileid="643" duration="180"/></animation>
 </tile>
 <tile id="644">
  <animation><frame tileid="644" duration="180"/><frame tileid="645" duration="180"/><frame tileid="646" duration="180"/><frame tileid="647" duration="180"/></animation>
 </tile>
 <tile id="648">
  <animation><frame tileid="648" duration="180"/><frame tileid="649" duration="180"/><frame tileid="650" duration="180"/><frame tileid="651" duration="180"/></animation>
 </tile>
 <tile id="652">
  <animation><frame tileid="652" duration="180"/><frame tileid="653" duration="180"/><frame tileid="654" duration="180"/><frame tileid="655" duration="180"/></animation>
 </tile>
 <tile id="656">
  <animation><frame tileid="656" duration="180"/><frame tileid="657" duration="180"/><frame tileid="658" duration="180"/><frame tileid="659" duration="180"/></animation>
 </tile>
 <tile id="660">
  <animation><frame tileid="660" duration="180"/><frame tileid="661" duration="180"/><frame tileid="662" duration="180"/><frame tileid="663" duration="180"/></animation>
 </tile>
 <tile id="664">
  <animation><frame tileid="664" duration="180"/><frame tileid="665" duration="180"/><frame tileid="666" duration="180"/><frame tileid="667" duration="180"/></animation>
 </tile>
 <tile id="668">
  <animation><frame tileid="668" duration="180"/><frame tileid="669" duration="180"/><frame tileid="670" duration="180"/><frame tileid="671" duration="180"/></animation>
 </tile>
 <tile id="672">
  <animation><frame tileid="672" duration="180"/><frame tileid="673" duration="180"/><frame tileid="674" duration="180"/><frame tileid="675" duration="180"/></animation>
 </tile>
 <tile id="676">
  <animation><frame tileid="676" duration="180"/><frame tileid="677" duration="180"/><frame tileid="678" duration="180"/><frame tileid="679" duration="180"/></animation>
 </tile>
 <tile id="680">
  <animation><frame tileid="680" duration="180"/><frame tileid="681" duration="180"/><frame tileid="682" duration="180"/><frame tileid="683" duration="180"/></animation>
 </tile>
 <tile id="684">
  <animation><frame tileid="684" duration="180"/><frame tileid="685" duration="180"/><frame tileid="686" duration="180"/><frame tileid="687" duration="180"/></animation>
 </tile>
 <tile id="688">
  <animation><frame tileid="688" duration="180"/><frame tileid="689" duration="180"/><frame tileid="690" duration="180"/><frame tileid="691" duration="180"/></animation>
 </tile>
 <tile id="692">
  <animation><frame tileid="692" duration="180"/><frame tileid="693" duration="180"/><frame tileid="694" duration="180"/><frame tileid="695" duration="180"/></animation>
 </tile>
 <tile id="696">
  <animation><frame tileid="696" duration="180"/><frame tileid="697" duration="180"/><frame tileid="698" duration="180"/><frame tileid="699" duration="180"/></animation>
 </tile>
 <tile id="700">
  <animation><frame tileid="700" duration="180"/><frame tileid="701" duration="180"/><frame tileid="702" duration="180"/><frame tileid="703" duration="180"/></animation>
 </tile>
 <tile id="704">
  <animation><frame tileid="704" duration="180"/><frame tileid="705" duration="180"/><frame tileid="706" duration="180"/><frame tileid="707" duration="180"/></animation>
 </tile>
 <tile id="708">
  <animation><frame tileid="708" duration="180"/><frame tileid="709" duration="180"/><frame tileid="710" duration="180"/><frame tileid="711" duration="180"/></animation>
 </tile>
 <tile id="712">
  <animation><frame tileid="712" duration="180"/><frame tileid="713" duration="180"/><frame tileid="714" duration="180"/><frame tileid="715" duration="180"/></animation>
 </tile>
 <tile id="716">
  <animation><frame tileid="716" duration="180"/><frame tileid="717" duration="180"/><frame tileid="718" duration="180"/><frame tileid="719" duration="180"/></animation>
 </tile>
 <tile id="720">
  <animation><frame tileid="720" duration="180"/><frame tileid="721" duration="180"/><frame tileid="722" duration="180"/><frame tileid="723" duration="180"/></animation>
 </tile>
 <tile id="724">
  <animation><frame tileid="724" duration="180"/><frame tileid="725" duration="180"/><frame tileid="726" duration="180"/><frame tileid="727" duration="180"/></animation>
 </tile>
 <tile id="728">
  <animation><frame tileid="728" duration="180"/><frame tileid="729" duration="180"/><frame tileid="730" duration="180"/><frame tileid="731" duration="180"/></animation>
 </tile>
 <tile id="732">
  <animation><frame tileid="732" duration="180"/><frame tileid="733" duration="180"/><frame tileid="734" duration="180"/><frame tileid="735" duration="180"/></animation>
 </tile>
 <tile id="736">
  <animation><frame tileid="736" duration="180"/><frame tileid="737" duration="180"/><frame tileid="738" duration="180"/><frame tileid="739" duration="180"/></animation>
 </tile>
 <tile id="740">
  <animation><frame tileid="740" duration="180"/><frame tileid="741" duration="180"/><frame tileid="742" duration="180"/><frame tileid="743" duration="180"/></animation>
 </tile>
 <tile id="744">
  <animation><frame tileid="744" duration="180"/><frame tileid="745" duration="180"/><frame tileid="746" duration="180"/><frame tileid="747" duration="180"/></animation>
 </tile>
 <tile id="748">
  <animation><frame tileid="748" duration="180"/><frame tileid="749" duration="180"/><frame tileid="750" duration="180"/><frame tileid="751" duration="180"/></animation>
 </tile>
 <tile id="752">
  <animation><frame tileid="752" duration="180"/><frame tileid="753" duration="180"/><frame tileid="754" duration="180"/><frame tileid="755" duration="180"/></animation>
 </tile>
 <tile id="756">
  <animation><frame tileid="756" duration="180"/><frame tileid="757" duration="180"/><frame tileid="758" duration="180"/><frame tileid="759" duration="180"/></animation>
 </tile>
 <tile id="760">
  <animation><frame tileid="760" duration="180"/><frame tileid="761" duration="180"/><frame tileid="762" duration="180"/><frame tileid="763" duration="180"/></animation>
 </tile>
 <tile id="764">
  <animation><frame tileid="764" duration="180"/><frame tileid="765" duration="180"/><frame tileid="766" duration="180"/><frame tileid="767" duration="180"/></animation>
 </tile>
 <tile id="768">
  <animation><frame tileid="768" duration="180"/><frame tileid="769" duration="180"/><frame tileid="770" duration="180"/><frame tileid="771" duration="180"/></animation>
 </tile>
 <tile id="772">
  <animation><frame tileid="772" duration="180"/><frame tileid="773" duration="180"/><frame tileid="774" duration="180"/><frame tileid="775" duration="180"/></animation>
 </tile>
 <tile id="776">
  <animation><frame tileid="776" duration="180"/><frame tileid="777" duration="180"/><frame tileid="778" duration="180"/><frame tileid="779" duration="180"/></animation>
 </tile>
 <tile id="780">
  <animation><frame tileid="780" duration="180"/><frame tileid="781" duration="180"/><frame tileid="782" duration="180"/><frame tileid="783" duration="180"/></animation>
 </tile>
 <tile id="784">
  <animation><frame tileid="784" duration="180"/><frame tileid="785" duration="180"/><frame tileid="786" duration="180"/><frame tileid="787" duration="180"/></animation>
 </tile>
 <tile id="788">
  <animation><frame tileid="788" duration="180"/><frame tileid="789" duration="180"/><frame tileid="790" duration="180"/><frame tileid="791" duration="180"/></animation>
 </tile>
 <tile id="792">
  <animation><frame tileid="792" duration="180"/><frame tileid="793" duration="180"/><frame tileid="794" duration="180"/><frame tileid="795" duration="180"/></animation>
 </tile>
 <tile id="796">
  <animation><frame tileid="796" duration="180"/><frame tileid="797" duration="180"/><frame tileid="798" duration="180"/><frame tileid="799" duration="180"/></animation>
 </tile>
 <tile id="800">
  <animation><frame tileid="800" duration="180"/><frame tileid="801" duration="180"/><frame tileid="802" duration="180"/><frame tileid="803" duration="180"/></animation>
 </tile>
 <tile id="804">
  <animation><frame tileid="804" duration="180"/><frame tileid="805" duration="180"/><frame tileid="806" duration="180"/><frame tileid="807" duration="180"/></animation>
 </tile>
 <tile id="808">
  <animation><frame tileid="808" duration="180"/><frame tileid="809" duration="180"/><frame tileid="810" duration="180"/><frame tileid="811" duration="180"/></animation>
 </tile>
 <tile id="812">
  <animation><frame tileid="812" duration="180"/><frame tileid="813" duration="180"/><frame tileid="814" duration="180"/><frame tileid="815" duration="180"/></animation>
 </tile>
 <tile id="816">
  <animation><frame tileid="816" duration="180"/><frame tileid="817" duration="180"/><frame tileid="818" duration="180"/><frame tileid="819" duration="180"/></animation>
 </tile>
 <tile id="820">
  <animation><frame tileid="820" duration="180"/><frame tileid="821" duration="180"/><frame tileid="822" duration="180"/><frame tileid="823" duration="180"/></animation>
 </tile>
 <tile id="824">
  <animation><frame tileid="824" duration="180"/><frame tileid="825" duration="180"/><frame tileid="826" duration="180"/><frame tileid="827" duration="180"/></animation>
 </tile>
 <tile id="828">
  <animation><frame tileid="828" duration="180"/><frame tileid="829" duration="180"/><frame tileid="830" duration="180"/><frame tileid="831" duration="180"/></animation>
 </tile>
 <tile id="832">
  <animation><frame tileid="832" duration="180"/><frame tileid="833" duration="180"/><frame tileid="834" duration="180"/><frame tileid="835" duration="180"/></animation>
 </tile>
 <tile id="836">
  <animation><frame tileid="836" duration="180"/><frame tileid="837" duration="180"/><frame tileid="838" duration="180"/><frame tileid="839" duration="180"/></animation>
 </tile>
 <tile id="840">
  <animation><frame tileid="840" duration="180"/><frame tileid="841" duration="180"/><frame tileid="842" duration="180"/><frame tileid="843" duration="180"/></animation>
 </tile>
 <tile id="844">
  <animation><frame tileid="844" duration="180"/><frame tileid="845" duration="180"/><frame tileid="846" duration="180"/><frame tileid="847" duration="180"/></animation>
 </tile>
 <tile id="848">
  <animation><frame tileid="848" duration="180"/><frame tileid="849" duration="180"/><frame tileid="850" duration="180"/><frame tileid="851" duration="180"/></animation>
 </tile>
 <tile id="852">
  <animation><frame tileid="852" duration="180"/><frame tileid="853" duration="180"/><frame tileid="854" duration="180"/><frame tileid="855" duration="180"/></animation>
 </tile>
 <tile id="856">
  <animation><frame tileid="856" duration="180"/><frame tileid="857" duration="180"/><frame tileid="858" duration="180"/><frame tileid="859" duration="180"/></animation>
 </tile>
 <tile id="860">
  <animation><frame tileid="860" duration="180"/><frame tileid="861" duration="180"/><frame tileid="862" duration="180"/><frame tileid="863" duration="180"/></animation>
 </tile>
 <tile id="864">
  <animation><frame tileid="864" duration="180"/><frame tileid="865" duration="180"/><frame tileid="866" duration="180"/><frame tileid="867" duration="180"/></animation>
 </tile>
 <tile id="868">
  <animation><frame tileid="868" duration="180"/><frame tileid="869" duration="180"/><frame tileid="870" duration="180"/><frame tileid="871" duration="180"/></animation>
 </tile>
 <tile id="872">
  <animation><frame tileid="872" duration="180"/><frame tileid="873" duration="180"/><frame tileid="874" duration="180"/><frame tileid="875" duration="180"/></animation>
 </tile>
 <tile id="876">
  <animation><frame tileid="876" duration="180"/><frame tileid="877" duration="180"/><frame tileid="878" duration="180"/><frame tileid="879" duration="180"/></animation>
 </tile>
 <tile id="880">
  <animation><frame tileid="880" duration="180"/><frame tileid="881" duration="180"/><frame tileid="882" duration="180"/><frame tileid="883" duration="180"/></animation>
 </tile>
 <tile id="884">
  <animation><frame tileid="884" duration="180"/><frame tileid="885" duration="180"/><frame tileid="886" duration="180"/><frame tileid="887" duration="180"/></animation>
 </tile>
 <tile id="888">
  <animation><frame tileid="888" duration="180"/><frame tileid="889" duration="180"/><frame tileid="890" duration="180"/><frame tileid="891" duration="180"/></animation>
 </tile>
 <tile id="892">
  <animation><frame tileid="892" duration="180"/><frame tileid="893" duration="180"/><frame tileid="894" duration="180"/><frame tileid="895" duration="180"/></animation>
 </tile>
 <tile id="896">
  <animation><frame tileid="896" duration="180"/><frame tileid="897" duration="180"/><frame tileid="898" duration="180"/><frame tileid="899" duration="180"/></animation>
 </tile>
 <tile id="900">
  <animation><frame tileid="900" duration="180"/><frame tileid="901" duration="180"/><frame tileid="902" duration="180"/><frame tileid="903" duration="180"/></animation>
 </tile>
 <tile id="904">
  <animation><frame tileid="904" duration="180"/><frame tileid="905" duration="180"/><frame tileid="906" duration="180"/><frame tileid="907" duration="180"/></animation>
 </tile>
 <tile id="908">
  <animation><frame tileid="908" duration="180"/><frame tileid="909" duration="180"/><frame tileid="910" duration="180"/><frame tileid="911" duration="180"/></animation>
 </tile>
 <tile id="912">
  <animation><frame tileid="912" duration="180"/><frame tileid="913" duration="180"/><frame tileid="914" duration="180"/><frame tileid="915" duration="180"/></animation>
 </tile>
 <tile id="916">
  <animation><frame tileid="916" duration="180"/><frame tileid="917" duration="180"/><frame tileid="918" duration="180"/><frame tileid="919" duration="180"/></animation>
 </tile>
 <tile id="920">
  <animation><frame tileid="920" duration="180"/><frame tileid="921" duration="180"/><frame tileid="922" duration="180"/><frame tileid="923" duration="180"/></animation>
 </tile>
 <tile id="924">
  <animation><frame tileid="924" duration="180"/><frame tileid="925" duration="180"/><frame tileid="926" duration="180"/><frame tileid="927" duration="180"/></animation>
 </tile>
 <tile id="928">
  <animation><frame tileid="928" duration="180"/><frame tileid="929" duration="180"/><frame tileid="930" duration="180"/><frame tileid="931" duration="180"/></animation>
 </tile>
 <tile id="932">
  <animation><frame tileid="932" duration="180"/><frame tileid="933" duration="180"/><frame tileid="934" duration="180"/><frame tileid="935" duration="180"/></animation>
 </tile>
 <tile id="936">
  <animation><frame tileid="936" duration="180"/><frame tileid="937" duration="180"/><frame tileid="938" duration="180"/><frame tileid="939" duration="180"/></animation>
 </tile>
 <tile id="940">
  <animation><frame tileid="940" duration="180"/><frame tileid="941" duration="180"/><frame tileid="942" duration="180"/><frame tileid="943" duration="180"/></animation>
 </tile>
 <tile id="944">
  <animation><frame tileid="944" duration="180"/><frame tileid="945" duration="180"/><frame tileid="946" duration="180"/><frame tileid="947" duration="180"/></animation>
 </tile>
 <tile id="948">
  <animation><frame tileid="948" duration="180"/><frame tileid="949" duration="180"/><frame tileid="950" duration="180"/><frame tileid="951" duration="180"/></animation>
 </tile>
 <tile id="952">
  <animation><frame tileid="952" duration="180"/><frame tileid="953" duration="180"/><frame tileid="954" duration="180"/><frame tileid="955" duration="180"/></animation>
 </tile>
 <tile id="956">
  <animation><frame tileid="956" duration="180"/><frame tileid="957" duration="180"/><frame tileid="958" duration="180"/><frame tileid="959" duration="180"/></animation>
 </tile>
 <tile id="960">
  <animation><frame tileid="960" duration="180"/><frame tileid="961" duration="180"/><frame tileid="962" duration="180"/><frame tileid="963" duration="180"/></animation>
 </tile>
 <tile id="964">
  <animation><frame tileid="964" duration="180"/><frame tileid="965" duration="180"/><frame tileid="966" duration="180"/><frame tileid="967" duration="180"/></animation>
 </tile>
 <tile id="968">
  <animation><frame tileid="968" duration="180"/><frame tileid="969" duration="180"/><frame tileid="970" duration="180"/><frame tileid="971" duration="180"/></animation>
 </tile>
 <tile id="972">
  <animation><frame tileid="972" duration="180"/><frame tileid="973" duration="180"/><frame tileid="974" duration="180"/><frame tileid="975" duration="180"/></animation>
 </tile>
 <tile id="976">
  <animation><frame tileid="976" duration="180"/><frame tileid="977" duration="180"/><frame tileid="978" duration="180"/><frame tileid="979" duration="180"/></animation>
 </tile>
 <tile id="980">
  <animation><frame tileid="980" duration="180"/><frame tileid="981" duration="180"/><frame tileid="982" duration="180"/><frame tileid="983" duration="180"/></animation>
 </tile>
 <tile id="984">
  <animation><frame tileid="984" duration="180"/><frame tileid="985" duration="180"/><frame tileid="986" duration="180"/><frame tileid="987" duration="180"/></animation>
 </tile>
 <tile id="988">
  <animation><frame tileid="988" duration="180"/><frame tileid="989" duration="180"/><frame tileid="990" duration="180"/><frame tileid="991" duration="180"/></animation>
 </tile>
 <tile id="992">
  <animation><frame tileid="992" duration="180"/><frame tileid="993" duration="180"/><frame tileid="994" duration="180"/><frame tileid="995" duration="180"/></animation>
 </tile>
 <tile id="996">
  <animation><frame tileid="996" duration="180"/><frame tileid="997" duration="180"/><frame tileid="998" duration="180"/><frame tileid="999" duration="180"/></animation>
 </tile>
 <tile id="1000">
  <animation><frame tileid="1000" duration="180"/><frame tileid="1001" duration="180"/><frame tileid="1002" duration="180"/><frame tileid="1003" duration="180"/></animation>
 </tile>
 <tile id="1004">
  <animation><frame tileid="1004" duration="180"/><frame tileid="1005" duration="180"/><frame tileid="1006" duration="180"/><frame tileid="1007" duration="180"/></animation>
 </tile>
 <tile id="1008">
  <animation><frame tileid="1008" duration="180"/><frame tileid="1009" duration="180"/><frame tileid="1010" duration="180"/><frame tileid="1011" duration="180"/></animation>
 </tile>
 <tile id="1012">
  <animation><frame tileid="1012" duration="180"/><frame tileid="1013" duration="180"/><frame tileid="1014" duration="180"/><frame tileid="1015" duration="180"/></animation>
 </tile>
 <tile id="1016">
  <animation><frame tileid="1016" duration="180"/><frame tileid="1017" duration="180"/><frame tileid="1018" duration="180"/><frame tileid="1019" duration="180"/></animation>
 </tile>
 <tile id="1020">
  <animation><frame tileid="1020" duration="180"/><frame tileid="1021" duration="180"/><frame tileid="1022" duration="180"/><frame tileid="1023" duration="180"/></animation>
 </tile>
 <tile id="1024">
  <animation><frame tileid="1024" duration="180"/><frame tileid="1025" duration="180"/><frame tileid="1026" duration="180"/><frame tileid="1027" duration="180"/></animation>
 </tile>
 <tile id="1028">
  <animation><frame tileid="1028" duration="180"/><frame tileid="1029" duration="180"/><frame tileid="1030" duration="180"/><frame tileid="1031" duration="180"/></animation>
 </tile>
 <tile id="1032">
  <animation><frame tileid="1032" duration="180"/><frame tileid="1033" duration="180"/><frame tileid="1034" duration="180"/><frame tileid="1035" duration="180"/></animation>
 </tile>
 <tile id="1036">
  <animation><frame tileid="1036" duration="180"/><frame tileid="1037" duration="180"/><frame tileid="1038" duration="180"/><frame tileid="1039" duration="180"/></animation>
 </tile>
 <tile id="1040">
  <animation><frame tileid="1040" duration="180"/><frame tileid="1041" duration="180"/><frame tileid="1042" duration="180"/><frame tileid="1043" duration="180"/></animation>
 </tile>
 <tile id="1044">
  <animation><frame tileid="1044" duration="180"/><frame tileid="1045" duration="180"/><frame tileid="1046" duration="180"/><frame tileid="1047" duration="180"/></animation>
 </tile>
 <tile id="1048">
  <animation><frame tileid="1048" duration="180"/><frame tileid="1049" duration="180"/><frame tileid="1050" duration="180"/><frame tileid="1051" duration="180"/></animation>
 </tile>
 <tile id="1052">
  <animation><frame tileid="1052" duration="180"/><frame tileid="1053" duration="180"/><frame tileid="1054" duration="180"/><frame tileid="1055" duration="180"/></animation>
 </tile>
 <tile id="1056">
  <animation><frame tileid="1056" duration="180"/><frame tileid="1057" duration="180"/><frame tileid="1058" duration="180"/><frame tileid="1059" duration="180"/></animation>
 </tile>
 <tile id="1060">
  <animation><frame tileid="1060" duration="180"/><frame tileid="1061" duration="180"/><frame tileid="1062" duration="180"/><frame tileid="1063" duration="180"/></animation>
 </tile>
 <tile id="1064">
  <animation><frame tileid="1064" duration="180"/><frame tileid="1065" duration="180"/><frame tileid="1066" duration="180"/><frame tileid="1067" duration="180"/></animation>
 </tile>
 <tile id="1068">
  <animation><frame tileid="1068" duration="180"/><frame tileid="1069" duration="180"/><frame tileid="1070" duration="180"/><frame tileid="1071" duration="180"/></animation>
 </tile>
 <tile id="1072">
  <animation><frame tileid="1072" duration="180"/><frame tileid="1073" duration="180"/><frame tileid="1074" duration="180"/><frame tileid="1075" duration="180"/></animation>
 </tile>
 <tile id="1076">
  <animation><frame tileid="1076" duration="180"/><frame tileid="1077" duration="180"/><frame tileid="1078" duration="180"/><frame tileid="1079" duration="180"/></animation>
 </tile>
 <tile id="1080">
  <animation><frame tileid="1080" duration="180"/><frame tileid="1081" duration="180"/><frame tileid="1082" duration="180"/><frame tileid="1083" duration="180"/></animation>
 </tile>
 <tile id="1084">
  <animation><frame tileid="1084" duration="180"/><frame tileid="1085" duration="180"/><frame tileid="1086" duration="180"/><frame tileid="1087" duration="180"/></animation>
 </tile>
</tileset>
