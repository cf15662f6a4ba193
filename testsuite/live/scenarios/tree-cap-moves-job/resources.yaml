- resource: power
  mode: MODE_3
  layers:
    - {nodes: ["node[01-03]"], count: 200}
    - {nodes: ["node[04-08]"], count: 400}
    - {nodes: ["node[01-08]"], count: 500}
