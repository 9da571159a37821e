# The keys of a game's flow. Later releases must read this file as it stands.
version: 1
history: 8
fade: {blend: 400ms, style: slide-left}
types:
  level: {assets: [hero.png]}
on:
  quit: {to: title, remove: [hud], history: clear}
scenes:
  - name: title
    on: {start: {to: town, history: skip, fade: {in: 1s}}}
  - name: town
    was: [village]
    on:
      north: [{if: has-key, to: vault}, {add: locked}]
      shop: shop
      die: {reload: true, fade: {}}
  - name: shop
    on: {leave: {back: true}}
  - name: locked
    modal: true
    on: {ok: {remove: locked}}
  - name: hud
    persistent: true
  - name: vault
    map: rooms/vault.tmx
sceneFiles:
  - maps: rooms/*.tmx
    type: level
    with: [hud]
    props: {dark: true}
    on: {door: "*"}
