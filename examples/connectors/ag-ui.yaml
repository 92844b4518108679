# An AG-UI agent, such as one made for CopilotKit.
url: http://127.0.0.1:8000/
headers: {Accept: text/event-stream}
body:
  threadId: ${session_id}
  runId: ${uuid}
  messages: ${history}
  state: {}
  tools: []
  context: []
  forwardedProps: {}
history_item: {id: "${uuid}", role: "${role}", content: "${content}"}
reply: >-
  (type == 'TEXT_MESSAGE_END' && `"\n"`)
  || ((type == 'TEXT_MESSAGE_CONTENT' || type == 'TEXT_MESSAGE_CHUNK') && delta)
tool_calls: >-
  starts_with(type, 'TOOL_CALL') && {id: toolCallId, name: toolCallName, arguments: delta, result: content}
state: snapshot
error: type == 'RUN_ERROR' && message
until: type == 'RUN_FINISHED'
