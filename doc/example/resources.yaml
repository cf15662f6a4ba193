# Watts for each node of a job, capped in every rack, row and the hall.
- resource: power
  mode: MODE_3
  topology: default
  variables:
    - {name: full_node, value: 1000}
    - {name: gpu_node, value: 1500}
  layers:
    - layer_name: hall
      nodes: ["node[01-32]"]
      count: 30000
      base:
        - {name: cooling, value: 3000}
    - {layer_name: row1, nodes: ["node[01-16]"], count: 16000}
    - {layer_name: row2, nodes: ["node[17-32]"], count: 18000}
    - layer_name: rack1
      nodes: ["node[01-08]"]
      count: 7000
      base:
        - {name: storage, value: 1000}
    - {layer_name: rack2, nodes: ["node[09-16]"], count: 10000}
    - {layer_name: rack3, nodes: ["node[17-24]"], count: 10000}
    - {layer_name: rack4, nodes: ["node[25-32]"], count: 10000}

# Seats for each job, from its room's server or else from the site's.
- resource: solver
  mode: MODE_1
  layers:
    - {layer_name: east, nodes: ["node[01-16]"], count: 4}
    - {layer_name: west, nodes: ["node[17-32]"], count: 4}
    - {layer_name: site, nodes: ["node[01-32]"], count: 2}
