# Every key of version 1. Later releases must read this file as it stands.
version: 1
fade: {in: 300ms, out: 0.5s, minHold: 1s, ease: in-out, style: wipe}
types:
  level:
    assets: &shared [ui/hud.png, ../common/font.ttf]
scenes:
  - name: title
    assets: *shared
    next: [forêt]
  - name: forêt
    type: level
    map: maps/forest.tmx
    assets:
      - sprites/*.png
      - music/forest.ogg
    with: [hud]
    next: [title]
    environment: maps/forest.env.json
    props:
      lives: 3
      gravity: 9.8
      dark: true
      boss: null
      caption: The old forest
      spawn: {at: [4, 7]}
  - name: hud
    persistent: true
  - name: pause
    type: menu
    modal: true
routes:
  - {from: title, to: forêt, fade: {in: 1s, out: 2s, style: iris}}
  - {from: "*", to: title, fade: {out: 100ms}}
  - {from: forêt}
