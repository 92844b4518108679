# The thesis's first experiment: five instruction levels with each of three models.
# --model local runs the five levels with no key. Llama 2 is gated on the hub.
goals: multiwoz
n: 100
system: {name: convlab, opens: true}
strategy: {name: zero-shot, role: tourist}
matrix:
  model: [openai:gpt-3.5-turbo-instruct, hf:meta-llama/Llama-2-7b-chat-hf, hf:google/flan-t5-xl]
  strategy.level: [1, 2, 3, 4, 5]
