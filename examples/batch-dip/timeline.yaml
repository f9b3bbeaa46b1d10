# shop/search is bound, pulls its image for 40 s, and then uses one of the ten cores that it asked for.
until: 6min
grace: 10s
reports: {every: 60s, first: 20s}
pods:
  shop/search:
    at: 0s
    requests: {cpu: 10}
    spec: {nodeName: node-1}
    usage: {40s: {cpu: 1}}
