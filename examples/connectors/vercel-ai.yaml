# A route that answers `useChat` with the Vercel AI SDK's UI message stream.
url: http://127.0.0.1:3000/api/chat
body:
  id: ${session_id}
  trigger: submit-message
  messages: ${history}
history_item: {id: "${uuid}", role: "${role}", parts: [{type: text, text: "${content}"}]}
reply: (type == 'text-end' && `"\n"`) || (type == 'text-delta' && delta)
tool_calls: >-
  (type == 'tool-approval-request' && {id: toolCallId, approved: `false`, error: 'not approved'})
  || (toolCallId && {id: toolCallId, name: toolName, arguments: input, result: output, error: errorText})
error: (type == 'error' && errorText) || type == 'abort'
until: type == 'finish'
