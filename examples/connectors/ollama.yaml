# A model in Ollama, whose system prompt is in its Modelfile. Choose it with --set system.body.model=NAME.
url: http://127.0.0.1:11434/api/chat
body:
  model: llama3.2
  messages: ${history}
reply: message.content
tool_calls: message.tool_calls
usage: "{input_tokens: prompt_eval_count, output_tokens: eval_count}"
until: done
