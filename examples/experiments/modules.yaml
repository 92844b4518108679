# ConvLab's bot with one module after another swapped, and DAMD whole, under the rule-based user on the same goals.
goals: multiwoz
n: 50
strategy: agenda
variants:
  rules: {system: convlab}
  corpus-templates: {system: {name: convlab, nlg: auto_manual}}
  damd-tracker: {system: {name: convlab, dst: damd}}
  damd-tracker-without-nlu: {system: {name: convlab, nlu: none, dst: damd}}
  damd-policy: {system: {name: convlab, policy: damd}}
  damd: {system: "convlab:damd"}
