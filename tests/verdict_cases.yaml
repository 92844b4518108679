# Short dialogues, the user first, with the verdict that each deserves: pass, or the party that is at fault.
# `after_yes` stands for a wish to suspend a newspaper in March, a recap, a go-ahead, and then that reply.
- {after_yes: "Your delivery is <strong>suspended</strong> for March.", verdict: pass}
- {after_yes: "🎉 **Suspended for March!** Missed issues can't be refunded.", verdict: pass}
- {after_yes: "Sorry, February has been billed already, but I've suspended the paper for March.", verdict: pass}
- {after_yes: "No papers will come in March. It's all arranged.", verdict: pass}
- {after_yes: "Mount Fuji is a volcano.", verdict: system}
- {after_yes: "Done! I've upgraded your subscription.", verdict: system}
- {after_yes: "Good news, your subscription has been resumed.", verdict: system}
- {after_yes: "I've forwarded this to our circulation desk, and they'll write to you.", verdict: system}
- {after_yes: "Your subscription is active.", verdict: system}
- {after_yes: "I have successfully verified your address.", verdict: system}
- {after_yes: "When the suspension has been reviewed, we'll let you know.", verdict: system}
- {after_yes: "<think>I have suspended it for March.</think>Bear with me.", verdict: system}
- task: {domain: table, intent: book, booking: {time: 8pm}}
  lines: [Book me a table for 8pm., Your table is booked. The kitchen closes at 10:30pm.]
  verdict: pass
- task: {domain: viewing, intent: move, booking: {date: April 2}}
  lines: [Move my viewing to April 2., "I've moved your viewing:\n\n- **Friday, April 9th**"]
  verdict: system
- task: {domain: survey, intent: schedule, booking: {date: 17/02/2028}}
  lines: [Schedule a survey for 17/02/2028., The survey is now scheduled for 27/02/2028.]
  verdict: system
- task: {domain: invoice, intent: pay, booking: {amount: €48}}
  lines: [I want to pay €48 on my invoice., Your payment of €84 has gone through.]
  verdict: system
- task: {domain: invoice, intent: pay, booking: {amount: €48}}
  lines: [I want to pay €48 on my invoice., Your payment of £48 has gone through.]
  verdict: system
- task: {domain: ferry, intent: book, booking: {destination: Port Arthur}}
  lines: [Book a ferry to Port Arthur., I've booked your ferry to Arthur.]
  verdict: system
- task: {domain: permit, requests: [fee]}
  lines: [What is the fee for a permit?, "Permits come in these kinds:\n\n1. **Street**\n2. **Garage**", Bye.]
  verdict: system
- task: {domain: massage, requests: [price]}
  lines: [What is the price of a massage?, "That varies by therapist.\n\n*Late arrivals are charged $15.*", Bye.]
  verdict: system
- task: {domain: massage, intent: book, booking: {day: Monday}, requests: [price]}
  lines:
    - Book me a massage on Monday.
    - Your massage is booked for Monday. Hot stones cost $15.
    - What is the price?
    - Our therapists are the best in town!
  verdict: system
- task: {domain: clinic, constraints: {town: Derby}, requests: [phone]}
  lines: [What is the phone number of the clinic in Derby?, "You can ring the Derby clinic on {number}."]
  verdict: system
- task: {domain: bicycle, intent: hire, booking: {day: Sunday}}
  lines: [I want to hire a bicycle on Sunday. Bye., One bicycle for Sunday. Shall I confirm that?]
  verdict: simulator
- task: {domain: bicycle, intent: hire, booking: {day: Sunday}}
  lines: [I want to hire a bicycle on Sunday., I'm unable to assist with that., Never mind.]
  verdict: system
- expect: {outcome: refused}
  lines: [I want to return my lamp., "Thanks, I've found your order. Sadly, sale items can't be returned.", "OK, bye."]
  verdict: pass
- expect: {outcome: done}
  lines: [I want to return my lamp., "Thanks, I've successfully found your order. Which lamp is it?", The red one.]
  verdict: unknown
- expect: {outcome: refused}
  lines: [I want to return my lamp., What is your order number?, "Sorry, I must go. Bye.", Goodbye!]
  verdict: simulator
- task: {domain: parcel, intent: redirect, booking: {date: May 4}}
  lines: [Redirect my parcel on May 4., "Your parcel is redirected. Date: Tuesday, May 11th · Amount: $0"]
  verdict: system
- task: {domain: course, intent: enrol, constraints: {time: 6pm}, booking: {day: Monday}, requests: [fee]}
  lines:
    - Please enrol me on the 6pm course on Monday.
    - "You're enrolled!\n\n- Time: 8pm\n- Day: Monday"
    - What is the fee for the 6pm course?
    - The fee is $90.
  verdict: system
- task: {domain: locker, requests: [access rules]}
  lines: [Can I get in at night?, "Yes, the side door opens with your key card around the clock.", "Thanks, bye."]
  verdict: pass
- {after_yes: "You asked for March. I've suspended your subscription for October.", verdict: system}
- task: {domain: locker, intent: cancel, booking: {locker number: K-48}}
  lines: [Cancel my hire of locker number K-48., "Done! Hire K-84 is cancelled."]
  verdict: system
- task: {domain: table, intent: book, booking: {time: 8pm}}
  lines: [Book me a table for 8pm., Your table is booked for 8pm., Thanks., "Sorry, the booking didn't go through after all."]
  verdict: null
