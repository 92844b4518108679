# Model-written goals for bicycles.py. The last two of each language have only their values in that language.
- id: bicycles-de-1
  language: de
  facts: {Name: Jana Vogel}
  tasks:
    - domain: Fahrradverleih
      intent: Fahrräder mieten
      booking: {Fahrradtyp: E-Bike, Anzahl: "2", Tag: Samstag, Uhrzeit: "10:00"}
- id: bicycles-de-2
  language: de
  facts: {Name: Lukas Brandt}
  tasks:
    - domain: Fahrradverleih
      intent: Fahrräder mieten
      booking: {Fahrradtyp: Mountainbike, Anzahl: drei, Tag: Freitag, Uhrzeit: "9:30 Uhr"}
      requests: [Preis]
- id: bicycles-de-3
  language: de
  facts: {Name: Miriam Köhler}
  tasks:
    - domain: Fahrradverleih
      intent: Fahrräder mieten
      booking: {Fahrradtyp: Tandem, Anzahl: "1", Tag: Sonntag, Uhrzeit: "14 Uhr"}
      requests: [Preis]
- id: bicycles-de-4
  language: de
  facts: {name: Felix Neumann}
  tasks:
    - domain: bicycle hire
      intent: book bicycles
      booking: {bicycle type: Rennrad, quantity: "4", day: Dienstag, time: "08:15"}
- id: bicycles-de-5
  language: de
  facts: {name: Sabine Roth}
  tasks:
    - domain: bicycle hire
      intent: book bicycles
      booking: {bicycle type: Cityrad, quantity: zwei, day: Donnerstag, time: "16:30 Uhr"}
      requests: [price]
- id: bicycles-es-1
  language: es
  facts: {nombre: Lucía Ferrer}
  tasks:
    - domain: alquiler de bicicletas
      intent: alquilar bicicletas
      booking: {tipo de bicicleta: bicicleta eléctrica, cantidad: "2", día: sábado, hora: "11:00"}
- id: bicycles-es-2
  language: es
  facts: {nombre: Andrés Molina}
  tasks:
    - domain: alquiler de bicicletas
      intent: alquilar bicicletas
      booking: {tipo de bicicleta: bicicleta de montaña, cantidad: cuatro, día: domingo, hora: "9:30"}
      requests: [precio]
- id: bicycles-es-3
  language: es
  facts: {nombre: Carmen Ortega}
  tasks:
    - domain: alquiler de bicicletas
      intent: alquilar bicicletas
      booking: {tipo de bicicleta: tándem, cantidad: "1", día: miércoles, hora: las cinco de la tarde}
      requests: [precio]
- id: bicycles-es-4
  language: es
  facts: {name: Javier Ruiz}
  tasks:
    - domain: bicycle hire
      intent: book bicycles
      booking: {bicycle type: bicicleta de carretera, quantity: "3", day: viernes, time: "08:45"}
- id: bicycles-es-5
  language: es
  facts: {name: Paula Serrano}
  tasks:
    - domain: bicycle hire
      intent: book bicycles
      booking: {bicycle type: bicicleta urbana, quantity: dos, day: lunes, time: "12:30"}
      requests: [price]
- id: bicycles-ja-1
  language: ja
  facts: {名前: 田中花子}
  tasks:
    - domain: レンタサイクル
      intent: 自転車を予約する
      booking: {車種: 電動自転車, 台数: "2台", 曜日: 土曜日, 時間: "10時"}
- id: bicycles-ja-2
  language: ja
  facts: {名前: 佐藤健太}
  tasks:
    - domain: レンタサイクル
      intent: 自転車を予約する
      booking: {車種: マウンテンバイク, 台数: 三台, 曜日: 日曜日, 時間: "9時半"}
      requests: [料金]
- id: bicycles-ja-3
  language: ja
  facts: {名前: 鈴木美咲}
  tasks:
    - domain: レンタサイクル
      intent: 自転車を予約する
      booking: {車種: タンデム自転車, 台数: "1台", 曜日: 水曜日, 時間: 午後2時}
      requests: [料金]
- id: bicycles-ja-4
  language: ja
  facts: {name: 高橋大輔}
  tasks:
    - domain: bicycle hire
      intent: book bicycles
      booking: {bicycle type: ロードバイク, quantity: "4台", day: 金曜日, time: "08:30"}
- id: bicycles-ja-5
  language: ja
  facts: {name: 山本陽子}
  tasks:
    - domain: bicycle hire
      intent: book bicycles
      booking: {bicycle type: シティサイクル, quantity: "2台", day: 月曜日, time: "13時15分"}
      requests: [price]
