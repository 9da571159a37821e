# yaml-language-server: $schema=../../../data/manifest/schema.json
version: 1
fade: {in: 400ms, out: 500ms, ease: in-out}

types:
  level: {assets: [sprites/*.png]}

scenes:
  - name: title
    type: title
    assets: [title/clouds.png, title/hills.png, title/logo.png, ui/*.png]
    environment: title/title.env.json
    next: [town]

  - name: town
    type: level
    map: maps/town.tmx
    with: [hud]
    next: [cave, mill, pause]
    props: {caption: Millbrook}

  - name: cave
    type: level
    map: maps/cave.tmx
    environment: light/cave.env.json
    with: [hud]
    next: [town, pause]
    props: {caption: Glimmerdeep}

  # Broken on purpose: a ruin's OnEnter fails, and the town comes back.
  - name: mill
    type: ruin

  - name: hud
    type: hud
    persistent: true
    assets: [ui/*.png]

  - name: pause
    type: pause
    modal: true
    assets: [ui/*.png]
    next: [title]

routes:
  - {from: town, to: cave, fade: {in: 700ms, out: 700ms, minHold: 150ms, style: iris}}
  - {from: cave, to: town, fade: {in: 500ms, out: 500ms, ease: in-out, style: wipe}}
  - {to: mill, fade: {in: 250ms, out: 400ms}}
