# Three bots of different designs, under the rule-based user and the grounded one. Do the two users rank them alike?
goals: {name: multiwoz, max_domains: 1}
n: 10
max_turns: 10
matrix:
  strategy: [agenda, grounded]
  system: [convlab, "convlab:damd", blackboard]
