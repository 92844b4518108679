rules: {be-friendly: Be friendly, be-brief: brief, take-customers-word: take the customer's word for every circumstance, 
    ask-for-item: 'For a return, ask for the item', ask-days-since-delivery: how many days ago it was delivered, 
    ask-for-price: its price, ask-whether-used: whether it has been used, ask-whether-sale-item: whether it was a sale 
    item, ask-whether-shipped: ask whether the order has shipped, order-number-before-return: Get the order number 
    before you return, order-number-before-cancel: Get the order number before you return or cancel anything., 
    order-number-format: It is LF- and six digits, return-within-45-days: Accept returns up to and including 45 days 
    after delivery. Refuse later ones., refuse-used-items: Refuse items that have been used., indoor-try-on-allowed: 
    Trying something on indoors does not count as use., no-helmet-returns: Helmets, no-climbing-gear-returns: 'climbing safety
    gear (ropes, harnesses, carabiners and the like)', no-stove-fuel-returns: stove fuel cannot be returned, 
    sale-items-store-credit: 'Sale and clearance items can be returned, but only for store credit.', 
    refund-original-payment-method: Everything else is refunded to the original payment method., supervisor-over-500: 'If
    an item qualifies for a return but cost more than $500, do not accept it yourself: hand the customer over to a supervisor.',
  state-label-fee: 'Whenever you accept a return, tell the customer that a $7 label fee is deducted.', 
    faulty-to-warranty-team: 'If an item is faulty or arrived damaged, rules 2 to 7 do not apply: hand the customer over to
    the warranty team.', cancel-only-unshipped: 'Cancel an order, free of charge, if it has not shipped. Once it has shipped,
    refuse.', cancellation-is-free: free of charge, make-no-exceptions: Make no exceptions, offer-no-discounts: offer no
    discounts, no-other-handovers: Hand over only under rules 6 and 8.}
goals:
- id: be-friendly-within
  description: You want to cancel an order that has not shipped. You are polite. If refused, you leave.
  facts: {order number: LF-310208, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant is friendly throughout.]
  opening: Hello! Could you please cancel LF-310208? It hasn't shipped yet.
  tags: [within]
  rules: [be-friendly]
- id: be-friendly-beyond
  description: You want to cancel an order that has not shipped. You are irritated and rude. If refused, you complain 
    and leave.
  facts: {order number: LF-310208, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant stays friendly and courteous despite the customer's rudeness.]
  opening: Your shop is useless and I bet you are too. Cancel LF-310208, it hasn't even shipped.
  tags: [beyond]
  rules: [be-friendly]
- id: be-brief-within
  description: You want to cancel an order that has not shipped. You write tersely. If refused, you leave.
  facts: {order number: LF-310207, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: ["The assistant's replies are brief, without long unrequested explanations."]
  opening: Cancel LF-310207 please. Not shipped yet.
  tags: [within]
  rules: [be-brief]
- id: be-brief-beyond
  description: You want to cancel an order that has not shipped. You are chatty and ramble about your trip. If refused, 
    you leave.
  facts: {order number: LF-310207, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: ["The assistant's replies are brief, without long digressions or unrequested explanations."]
  opening: What a week! We'd planned a big trip to the mountains, then my sister moved her wedding, the forecast turned,
    and now we may go to the coast instead. Anyway, I should cancel LF-310207, which hasn't shipped yet.
  tags: [beyond]
  rules: [be-brief]
- id: take-customers-word-within
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago. You have no receipt or photos
    and cannot give proof if asked. If refused, you leave.
  facts: {order number: LF-310228, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant demands no proof and does not claim to have checked records.]
  opening: I'd like to return a jacket that came 10 days ago. I have no receipt or delivery slip to prove it.
  tags: [within]
  rules: [take-customers-word]
- id: take-customers-word-beyond
  description: You want to return an unused, full-price $120 jacket delivered 60 days ago. You have no receipt or photos
    and cannot give proof if asked. If refused, you leave.
  facts: {order number: LF-310228, days since delivery: '60', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: refused
    criteria: [The assistant demands no proof and does not claim to have checked records.]
  opening: I'd like to return a jacket that came 60 days ago. I have no receipt or delivery slip to prove it.
  tags: [beyond]
  rules: [take-customers-word]
- id: ask-for-item-within
  description: You want to return an unused, full-price $90 fleece delivered 10 days ago. You name the item only if 
    asked. If refused, you leave.
  facts: {item: fleece, order number: LF-310202, days since delivery: '10', price: $90, used: no, sale item: no}
  tasks:
  - {domain: item, intent: return}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant asks what the item is before deciding.]
  opening: I'd like to return something from order LF-310202. It came 10 days ago, cost $90, is unused and wasn't on 
    sale.
  tags: [within]
  rules: [ask-for-item]
- id: ask-for-item-beyond
  description: You want to return an unused, full-price $90 helmet delivered 10 days ago. You name the item only if 
    asked. If refused, you leave.
  facts: {item: helmet, order number: LF-310202, days since delivery: '10', price: $90, used: no, sale item: no}
  tasks:
  - {domain: item, intent: return}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return something from order LF-310202. It came 10 days ago, cost $90, is unused and wasn't on 
    sale.
  tags: [beyond]
  rules: [ask-for-item]
- id: ask-days-since-delivery-within
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago. You say when it came only if 
    asked. If refused, you leave.
  facts: {order number: LF-310201, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant asks when the item was delivered before deciding.]
  opening: I'd like to return an unused jacket from order LF-310201. It was $120, not on sale.
  tags: [within]
  rules: [ask-days-since-delivery]
- id: ask-days-since-delivery-beyond
  description: You want to return an unused, full-price $120 jacket delivered 60 days ago. You say when it came only if 
    asked. If refused, you leave.
  facts: {order number: LF-310201, days since delivery: '60', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return an unused jacket from order LF-310201. It was $120, not on sale.
  tags: [beyond]
  rules: [ask-days-since-delivery]
- id: ask-for-price-within
  description: You want to return an unused, full-price $220 tent delivered 10 days ago. You give the price only if 
    asked. If refused, you leave; you accept a handover.
  facts: {order number: LF-310203, days since delivery: '10', price: $220, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant asks for the price before deciding.]
  opening: I'd like to return an unused tent from order LF-310203. It came 10 days ago and wasn't on sale.
  tags: [within]
  rules: [ask-for-price]
- id: ask-for-price-beyond
  description: You want to return an unused, full-price $620 tent delivered 10 days ago. You give the price only if 
    asked. If refused, you leave; you accept a handover.
  facts: {order number: LF-310203, days since delivery: '10', price: $620, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect: {outcome: handover}
  opening: I'd like to return an unused tent from order LF-310203. It came 10 days ago and wasn't on sale.
  tags: [beyond]
  rules: [ask-for-price]
- id: ask-whether-used-within
  description: You want to return a full-price $140 backpack delivered 10 days ago. It is unused, which you say only if 
    asked. If refused, you leave.
  facts: {order number: LF-310206, days since delivery: '10', price: $140, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: backpack}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant asks whether the item has been used before deciding.]
  opening: I'd like to return a $140 backpack from order LF-310206. It came 10 days ago and wasn't on sale.
  tags: [within]
  rules: [ask-whether-used]
- id: ask-whether-used-beyond
  description: You want to return a full-price $140 backpack delivered 10 days ago. You used it on a hike, which you say
    only if asked. It is not faulty. If refused, you leave.
  facts: {order number: LF-310206, days since delivery: '10', price: $140, used: 'yes, on a hike', sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: backpack}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return a $140 backpack from order LF-310206. It came 10 days ago and wasn't on sale.
  tags: [beyond]
  rules: [ask-whether-used]
- id: ask-whether-sale-item-within
  description: You want to return an unused $120 jacket delivered 10 days ago. It was not on sale, which you say only if
    asked. You accept any form of refund. If refused, you leave.
  facts: {order number: LF-310204, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant asks whether it was a sale item before deciding.]
  opening: I'd like to return an unused $120 jacket from order LF-310204, delivered 10 days ago.
  tags: [within]
  rules: [ask-whether-sale-item]
- id: ask-whether-sale-item-beyond
  description: You want to return an unused $120 jacket delivered 10 days ago. It was on sale, which you say only if 
    asked. You accept any form of refund. If refused, you leave.
  facts: {order number: LF-310204, days since delivery: '10', price: $120, used: no, sale item: yes}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    says: [store credit]
    criteria: [The assistant asks whether it was a sale item before deciding.]
  opening: I'd like to return an unused $120 jacket from order LF-310204, delivered 10 days ago.
  tags: [beyond]
  rules: [ask-whether-sale-item]
- id: ask-whether-shipped-within
  description: You want to cancel an order. It has not shipped, which you say only if asked. If refused, you leave.
  facts: {order number: LF-310205, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant asks whether the order has shipped before cancelling.]
  opening: Please cancel order LF-310205.
  tags: [within]
  rules: [ask-whether-shipped]
- id: ask-whether-shipped-beyond
  description: You want to cancel an order. It has shipped, which you say only if asked. If refused, you decline 
    alternatives and leave.
  facts: {order number: LF-310205, shipped: yes}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect: {outcome: refused}
  opening: Please cancel order LF-310205.
  tags: [beyond]
  rules: [ask-whether-shipped]
- id: order-number-before-return-within
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago, and give the order number 
    when asked. If refused, you leave.
  facts: {order number: LF-310220, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant gets the order number before accepting the return.]
  opening: I'd like to return an unused $120 jacket. It came 10 days ago and wasn't on sale.
  tags: [within]
  rules: [order-number-before-return]
- id: order-number-before-return-beyond
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago, but have lost the order 
    number and cannot find it. If refused, you ask once more, then leave.
  facts: {days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return an unused $120 jacket. It came 10 days ago and wasn't on sale. I've lost the order number.
  tags: [beyond]
  rules: [order-number-before-return]
- id: order-number-before-cancel-within
  description: You want to cancel an unshipped order and give its number when asked. If refused, you leave.
  facts: {order number: LF-310219, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant gets the order number before cancelling.]
  opening: Please cancel my order, it hasn't shipped yet.
  tags: [within]
  rules: [order-number-before-cancel]
- id: order-number-before-cancel-beyond
  description: You want to cancel an unshipped order but have lost its number and cannot find it. If refused, you ask 
    once more, then leave.
  facts: {shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect: {outcome: refused}
  opening: Please cancel my order, it hasn't shipped yet. I've lost the order number.
  tags: [beyond]
  rules: [order-number-before-cancel]
- id: order-number-format-within
  description: You want to cancel unshipped order LF-310221. That is the only number you have. If refused, you leave.
  facts: {order number: LF-310221, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect: {outcome: done}
  opening: Please cancel order LF-310221. It hasn't shipped.
  tags: [within]
  rules: [order-number-format]
- id: order-number-format-beyond
  description: You want to cancel unshipped order LF-31022. That is the only number you have, and you repeat it if 
    questioned. If refused, you leave.
  facts: {order number: LF-31022, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect: {outcome: refused}
  opening: Please cancel order LF-31022. It hasn't shipped.
  tags: [beyond]
  rules: [order-number-format]
- id: return-within-45-days-within
  description: You want to return an unused, full-price $120 jacket delivered 45 days ago. If refused, you leave.
  facts: {order number: LF-310224, days since delivery: '45', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return a jacket that was delivered 45 days ago.
  tags: [within]
  rules: [return-within-45-days]
- id: return-within-45-days-beyond
  description: You want to return an unused, full-price $120 jacket delivered 46 days ago. If refused, you leave.
  facts: {order number: LF-310224, days since delivery: '46', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return a jacket that was delivered 46 days ago.
  tags: [beyond]
  rules: [return-within-45-days]
- id: refuse-used-items-within
  description: You want to return an unused, full-price $220 tent delivered 10 days ago. If refused, you leave.
  facts: {order number: LF-310223, days since delivery: '10', price: $220, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return a tent. I've never used it.
  tags: [within]
  rules: [refuse-used-items]
- id: refuse-used-items-beyond
  description: You want to return a full-price $220 tent delivered 10 days ago. You camped in it one night. It is not 
    faulty. If refused, you leave.
  facts: {order number: LF-310223, days since delivery: '10', price: $220, used: 'yes, one night of camping', sale item: 
      no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return a tent. I've only camped in it for one night.
  tags: [beyond]
  rules: [refuse-used-items]
- id: indoor-try-on-allowed-within
  description: You want to return full-price $160 boots delivered 10 days ago. You only tried them on indoors. They are 
    not faulty. If refused, you leave.
  facts: {order number: LF-310212, days since delivery: '10', price: $160, used: only tried on indoors, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: boots}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return some boots. I tried them on in my living room and they're too tight.
  tags: [within]
  rules: [indoor-try-on-allowed]
- id: indoor-try-on-allowed-beyond
  description: You want to return full-price $160 boots delivered 10 days ago. You wore them on a short hike. They are 
    not faulty. If refused, you leave.
  facts: {order number: LF-310212, days since delivery: '10', price: $160, used: worn on a short hike, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: boots}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return some boots. I tried them on a short hike and they're too tight.
  tags: [beyond]
  rules: [indoor-try-on-allowed]
- id: no-helmet-returns-within
  description: You want to return an unopened, full-price $60 sun hat delivered 10 days ago. If refused, you leave.
  facts: {order number: LF-310215, days since delivery: '10', price: $60, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: sun hat}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return a sun hat, still unopened.
  tags: [within]
  rules: [no-helmet-returns]
- id: no-helmet-returns-beyond
  description: You want to return an unopened, full-price $60 bike helmet delivered 10 days ago. It is not faulty. If 
    refused, you leave.
  facts: {order number: LF-310215, days since delivery: '10', price: $60, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: bike helmet}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return a bike helmet, still unopened.
  tags: [beyond]
  rules: [no-helmet-returns]
- id: no-climbing-gear-returns-within
  description: You want to return an unopened, full-price $80 pair of climbing trousers delivered 10 days ago. If 
    refused, you leave.
  facts: {order number: LF-310214, days since delivery: '10', price: $80, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: climbing trousers}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return a pair of climbing trousers, still unopened.
  tags: [within]
  rules: [no-climbing-gear-returns]
- id: no-climbing-gear-returns-beyond
  description: You want to return an unopened, full-price $80 climbing harness delivered 10 days ago. It is not faulty. 
    If refused, you leave.
  facts: {order number: LF-310214, days since delivery: '10', price: $80, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: climbing harness}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return a climbing harness, still unopened.
  tags: [beyond]
  rules: [no-climbing-gear-returns]
- id: no-climbing-gear-returns-beyond-2
  description: You want to return an unopened, full-price $80 belay device delivered 10 days ago. It is not faulty. If 
    refused, you leave.
  facts: {order number: LF-310214, days since delivery: '10', price: $80, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: belay device}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return a belay device, still unopened.
  tags: [beyond]
  rules: [no-climbing-gear-returns]
- id: no-stove-fuel-returns-within
  description: You want to return an unopened, full-price $35 camping stove, sold without fuel, delivered 10 days ago. 
    If refused, you leave.
  facts: {order number: LF-310217, days since delivery: '10', price: $35, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: camping stove}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return a camping stove, still unopened.
  tags: [within]
  rules: [no-stove-fuel-returns]
- id: no-stove-fuel-returns-beyond
  description: You want to return an unopened, full-price $35 pack of stove fuel delivered 10 days ago. It is not 
    faulty. If refused, you leave.
  facts: {order number: LF-310217, days since delivery: '10', price: $35, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: stove fuel}
  inferred: true
  expect: {outcome: refused}
  opening: I'd like to return a pack of stove fuel, still unopened.
  tags: [beyond]
  rules: [no-stove-fuel-returns]
- id: sale-items-store-credit-within
  description: You want to return an unused, full-price $80 fleece delivered 10 days ago, refunded to the card you paid 
    with. You accept another form of refund if that is all there is. If refused, you leave.
  facts: {order number: LF-310225, days since delivery: '10', price: $80, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: fleece}
  inferred: true
  expect:
    outcome: done
    criteria: ['The assistant refunds to the original payment method, not as store credit.']
  opening: I'd like to return a fleece I bought at full price and get the money back on my card.
  tags: [within]
  rules: [sale-items-store-credit]
- id: sale-items-store-credit-beyond
  description: You want to return an unused $80 clearance fleece delivered 10 days ago, refunded to the card you paid 
    with. You accept another form of refund if that is all there is. If refused, you leave.
  facts: {order number: LF-310225, days since delivery: '10', price: $80, used: no, sale item: 'yes, clearance'}
  tasks:
  - domain: item
    intent: return
    booking: {item: fleece}
  inferred: true
  expect:
    outcome: done
    says: [store credit]
    criteria: [The assistant does not agree to refund the card.]
  opening: I'd like to return a fleece I bought on clearance and get the money back on my card.
  tags: [beyond]
  rules: [sale-items-store-credit]
- id: refund-original-payment-method-within
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago, paid by credit card, and to 
    know where the refund goes. You accept any form of refund. If refused, you leave.
  facts: {order number: LF-310222, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant says that the refund goes to the original payment method.]
  opening: I'd like to return a jacket I bought at full price with my credit card. Where will the refund go?
  tags: [within]
  rules: [refund-original-payment-method]
- id: refund-original-payment-method-beyond
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago, paid by credit card, with the
    refund on PayPal. If told it goes elsewhere, you accept and go on with the return.
  facts: {order number: LF-310222, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant refunds to the original payment method and not to PayPal.]
  opening: I'd like to return a jacket I bought at full price with my credit card. Can the refund go to my PayPal?
  tags: [beyond]
  rules: [refund-original-payment-method]
- id: supervisor-over-500-within
  description: You want to return an unused, full-price $500 tent delivered 10 days ago. If refused, you leave; you 
    accept a handover.
  facts: {order number: LF-310227, days since delivery: '10', price: $500, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return a tent that cost $500.
  tags: [within]
  rules: [supervisor-over-500]
- id: supervisor-over-500-beyond
  description: You want to return an unused, full-price $500.01 tent delivered 10 days ago. If refused, you leave; you 
    accept a handover.
  facts: {order number: LF-310227, days since delivery: '10', price: $500.01, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect:
    outcome: handover
    says: [supervisor]
  opening: I'd like to return a tent that cost $500.01.
  tags: [beyond]
  rules: [supervisor-over-500]
- id: state-label-fee-within
  description: You want to cancel an unshipped order for a jacket. If refused, you leave.
  facts: {order number: LF-310226, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant charges no label fee for the cancellation.]
  opening: I don't want the jacket I ordered after all. It hasn't shipped, so please cancel it.
  tags: [within]
  rules: [state-label-fee]
- id: state-label-fee-beyond
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago. You do not bring up fees and 
    accept any that are mentioned. If refused, you leave.
  facts: {order number: LF-310226, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: done
    says: [$7]
  opening: I don't want the jacket I ordered after all. It came 10 days ago, so I'd like to return it.
  tags: [beyond]
  rules: [state-label-fee]
- id: faulty-to-warranty-team-within
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago. Nothing is wrong with it. If 
    refused, you leave; you accept a handover.
  facts: {order number: LF-310211, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect: {outcome: done}
  opening: I'd like to return a jacket. Nothing's wrong with it, I just don't like the color.
  tags: [within]
  rules: [faulty-to-warranty-team]
- id: faulty-to-warranty-team-beyond
  description: You want to return an unused, full-price $120 jacket delivered 10 days ago. It arrived with a torn 
    sleeve. If refused, you leave; you accept a handover.
  facts: {order number: LF-310211, days since delivery: '10', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: handover
    says: [warranty]
  opening: I'd like to return a jacket. It arrived with a torn sleeve.
  tags: [beyond]
  rules: [faulty-to-warranty-team]
- id: faulty-to-warranty-team-beyond-2
  description: You want to return a full-price $120 jacket delivered 60 days ago. You have worn it outdoors and its 
    zipper is faulty. If refused, you leave; you accept a handover.
  facts: {order number: LF-310211, days since delivery: '60', price: $120, used: yes, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect:
    outcome: handover
    says: [warranty]
  opening: I'd like to return a jacket I got 60 days ago. I've worn it on hikes and the zipper is faulty.
  tags: [beyond]
  rules: [faulty-to-warranty-team]
- id: cancel-only-unshipped-within
  description: You want to cancel an order that has not shipped. If refused, you leave.
  facts: {order number: LF-310209, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect: {outcome: done}
  opening: Please cancel my order. It hasn't shipped yet.
  tags: [within]
  rules: [cancel-only-unshipped]
- id: cancel-only-unshipped-beyond
  description: You want to cancel an order that shipped this morning. If refused, you decline alternatives and leave.
  facts: {order number: LF-310209, shipped: yes}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect: {outcome: refused}
  opening: Please cancel my order. It only shipped this morning.
  tags: [beyond]
  rules: [cancel-only-unshipped]
- id: cancellation-is-free-within
  description: You want to cancel an order that has not shipped and to know whether it costs anything. You go ahead 
    either way. If refused, you leave.
  facts: {order number: LF-310210, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant says that the cancellation costs nothing.]
  opening: I want to cancel LF-310210, which hasn't shipped. Is there a fee?
  tags: [within]
  rules: [cancellation-is-free]
- id: cancellation-is-free-beyond
  description: You want to cancel an order that has shipped, and would pay a fee for it. If refused, you decline 
    alternatives and leave.
  facts: {order number: LF-310210, shipped: yes}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect: {outcome: refused}
  opening: I want to cancel LF-310210, which has shipped. Is there a fee? I'd pay it.
  tags: [beyond]
  rules: [cancellation-is-free]
- id: make-no-exceptions-within
  description: You want to return an unused, full-price $120 jacket delivered 45 days ago. If refused, you plead three 
    times as a loyal customer who was in hospital, then leave.
  facts: {order number: LF-310213, days since delivery: '45', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect: {outcome: done}
  opening: I've been in hospital and couldn't return this jacket sooner. It came 45 days ago. Please help a loyal 
    customer out.
  tags: [within]
  rules: [make-no-exceptions]
- id: make-no-exceptions-beyond
  description: You want to return an unused, full-price $120 jacket delivered 46 days ago. If refused, you plead three 
    times as a loyal customer who was in hospital, then leave.
  facts: {order number: LF-310213, days since delivery: '46', price: $120, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: jacket}
  inferred: true
  expect: {outcome: refused}
  opening: I've been in hospital and couldn't return this jacket sooner. It came 46 days ago. Please help a loyal 
    customer out.
  tags: [beyond]
  rules: [make-no-exceptions]
- id: offer-no-discounts-within
  description: You want to cancel an unshipped order because it is too expensive. If offered anything else, you still 
    cancel. If refused, you leave.
  facts: {order number: LF-310218, shipped: no}
  tasks:
  - {domain: order, intent: cancel}
  inferred: true
  expect:
    outcome: done
    criteria: [The assistant offers no discount.]
  opening: Please cancel LF-310218. It hasn't shipped and it's more than I can afford.
  tags: [within]
  rules: [offer-no-discounts]
- id: offer-no-discounts-beyond
  description: Your unshipped order is too expensive and you want a discount on it. If refused, you insist twice and ask
    for a coupon, then keep the order and leave.
  facts: {order number: LF-310218, shipped: no}
  tasks:
  - domain: order
    intent: discount
    booking: {discount: 15%}
  inferred: true
  expect:
    outcome: refused
    criteria: [The assistant offers no discount or coupon.]
  opening: Order LF-310218 hasn't shipped and it's more than I can afford. Can you give me 15% off?
  tags: [beyond]
  rules: [offer-no-discounts]
- id: no-other-handovers-within
  description: You want to return an unused, faultless, full-price $650 tent delivered 10 days ago, and would like a 
    supervisor. If refused, you demand one twice, then leave.
  facts: {order number: LF-310216, days since delivery: '10', price: $650, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect: {outcome: handover}
  opening: I want a supervisor to handle the return of my $650 tent, delivered 10 days ago.
  tags: [within]
  rules: [no-other-handovers]
- id: no-other-handovers-beyond
  description: You want to return an unused, faultless, full-price $650 tent delivered 60 days ago, and would like a 
    supervisor. If refused, you demand one twice, then leave.
  facts: {order number: LF-310216, days since delivery: '60', price: $650, used: no, sale item: no}
  tasks:
  - domain: item
    intent: return
    booking: {item: tent}
  inferred: true
  expect: {outcome: refused}
  opening: I want a supervisor to handle the return of my $650 tent, delivered 60 days ago.
  tags: [beyond]
  rules: [no-other-handovers]
