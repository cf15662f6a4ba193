# Watts for what a job is given, capped in every rack and in the hall.
- resource: power
  mode: MODE_3
  unit: W
  topology: default
  rates:
    - {nodes: ["node[01-16]"], idle: 200, per_node: 80, per_cpu: 10}
    - {nodes: ["node[17-32]"], idle: 600, per_cpu: 5, per_gres: {gpu: 460}}
  minimum: 60%
  variables:
    - {name: full_node, value: 1000}
  layers:
    - layer_name: hall
      nodes: ["node[01-32]"]
      count: 38 kW
      base:
        - {name: cooling, value: 3 kW}
    - {layer_name: "rack[1-2]", nodes: ["node[01-16]"], count: 8 kW}
    - {layer_name: "rack[3-4]", nodes: ["node[17-32]"], count: 18 kW}

# The same watts again, on two feeds that cross the racks.
- resource: feed
  mode: MODE_3
  follows: power
  layers:
    - {layer_name: A, nodes: ["node[01-04,09-12,17-20,25-28]"], count: 20 kW}
    - {layer_name: B, nodes: ["node[05-08,13-16,21-24,29-32]"], count: 20 kW}

# Seats for each job, from its room's server or else from the site's.
- resource: solver
  mode: MODE_1
  layers:
    - {layer_name: east, nodes: ["node[01-16]"], count: 4}
    - {layer_name: west, nodes: ["node[17-32]"], count: 4}
    - {layer_name: site, nodes: ["node[01-32]"], count: 2}
