- resource: power
  mode: MODE_3
  layers:
    - {layer_name: rack1, nodes: ["n[01-16]"], count: 14000}
    - {layer_name: rack2, nodes: ["n[17-32]"], count: 14000}
    - {layer_name: rack3, nodes: ["n[33-48]"], count: 14000}
    - {layer_name: rack4, nodes: ["n[49-64]"], count: 14000}
    - {layer_name: hall, nodes: ["n[01-64]"], count: 44000}
