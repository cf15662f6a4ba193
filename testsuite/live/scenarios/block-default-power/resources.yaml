- resource: power
  mode: MODE_3
  default: 100
  layers:
    - {nodes: ["node[01-04]"], count: 300}
    - {nodes: ["node[05-08]"], count: 400}
    - {nodes: ["node[01-08]"], count: 700}
