# A bot that keeps nothing: it is sent the whole dialogue, and streams its reply. stateless_bot.py is one.
url: http://127.0.0.1:8780/chat
body:
  messages: ${history}
reply: delta
