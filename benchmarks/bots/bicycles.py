"""A model-written bicycle hire shop that converses in German, Spanish or Japanese, and takes no English.

A language is a table. Rows in capitals are patterns, for text in lower case without accents; `;` separates options.
The other rows are wordings, where the seed picks from `<a|b>`. A row with the key of the one before continues it.
"""

import random
import re
import unicodedata
from typing import Any

GERMAN = r"""
NUMBERS eins;zw(ei|o|eit);dr(ei|itt);viert?;fue?nft?;sechst?;sieben;acht;neun;zehn;elf;zwoe?lf;dreizehn;vierzehn;
NUMBERS fue?nfzehn;sechzehn;siebzehn;achtzehn;neunzehn;zwanzig;dreissig;vierzig;fue?nfundvierzig;fue?nfzig
KINDS city|stadt-?(fahr)?ra;\be[- ]?(bike|(fahr)?ra)|elektr|pedelec;mountain|\bmtb|bergra;renn-?(fahr)?ra;tandem
DAYS montag|\bmo\b;dienstag|\bdi\b;mittwoch|\bmi\b;donnerstag|\bdo\b;freitag;samstag|sonnabend|\bsa\b;sonntag
ONE \bein(e[nms]?)?\b(?=\W*$|,| bitte| reicht| genug| stuck| einzig| (fahr)?rad| KIND)|(?<=nur )ein\b|\ballein
YES \b(ja\w?|jawohl|jo|jep|ok|okay|gerne?|genau|richtig|korrekt|stimm\w+|pass\w+|einverstanden|ordnung|klar|perfekt|
YES super|prima|gut|natue?rlich|sicher|bestae?tig\w+|machen|los|wunderbar|absolut|top|exakt|fortfahren|selbstverst\w+)\b
NO \b(nein|nee?|nicht|falsch\w*|moment|warte\w*|stopp?|bevor|vorher|zuerst|aber|ae?ndern)\b
IGNORE kein problem|nicht mehr|nichts (zu )?andern|
IGNORE \b(bis|schonen) (zum )?(\w+tag|mittwoch|[\d:.]+)|\d+ (tag|stunde|woche|euro|helm)\w*
ORDER \b(buchen?|reserviere?n?|abschliessen)\b|^bitte\W*$
PRICE preis|kost|teuer|gebue?hr|tarif|zahlen|betrag|wie ?viel\b
BYE dank|tschu|wiederseh|ciao|\bbis (dann|bald)|das war|schonen tag
NAME (?:hei(?:ß|ss)e|name (?:ist|lautet|wäre)|namen?:|den namen|ich bin(?= \w+ (?-i:[A-Z])))\s+(PERSON)
CLIENTS Jana Vogel|Lukas Brandt|Miriam Köhler|Felix Neumann|Sabine Roth
NATIVE \b(ich|wir|sie|ist|das|die|der|und|bitte|fur|um|uhr|ja|nein|ein\w*|mein\w*|danke|mochte\w*|kostet|es|wie)\b
labels Fahrradtyp;Anzahl;Tag;Uhrzeit;Name
kinds Cityrad;E-Bike;Mountainbike;Rennrad;Tandem
days Montag;Dienstag;Mittwoch;Donnerstag;Freitag;Samstag;Sonntag
asks <Welchen **Fahrradtyp** möchten Sie|Welche **Art von Rad** darf es sein> ({kinds})?;<Wie viele **Räder** brauchen
asks  Sie|Welche **Anzahl** darf ich eintragen>?;<An welchem **Wochentag** möchten Sie fahren|Für welchen **Tag** ist
asks  es>?;<Um wie viel **Uhr** kommen Sie|Welche **Uhrzeit** passt Ihnen>?;<Wie ist Ihr **Name**|Wie **heißen** Sie>?
hello <Willkommen bei|Guten Tag, hier ist|Hallo und danke für Ihre Nachricht an> **Radverleih Speiche**! 🚲
lead <Sehr gern!|Da helfe ich gern weiter.|Gern.> <Für die Buchung fehlt mir noch etwas:|Bitte sagen Sie mir noch:>
sum <Hier Ihre Übersicht|Ich fasse zusammen|Bitte prüfen Sie>:{rows}<Soll ich so buchen|Darf ich verbindlich buchen>?
fix <Noch ist nichts geändert oder neu gebucht.|Kein Problem.> <Was soll ich ändern|Welche Angabe stimmt nicht>?
price <Der Preis beträgt|Die Miete kostet|Sie zahlen> **18 € pro Rad und Tag**, für jeden Fahrradtyp.
done ✅ <Ihre Buchung ist bestätigt|Ich habe für Sie gebucht|Ihre Reservierung steht>!{rows}Buchungsnummer: **{code}**
failed <Es tut mir leid|Entschuldigen Sie bitte>, <unser System ist ausgefallen|wir haben eine technische Störung>. **<
failed Die Buchung wurde nicht durchgeführt|Ich konnte nicht buchen|Es ist keine Reservierung zustande gekommen>.**
bye <Vielen Dank und auf Wiedersehen!|Ich wünsche Ihnen einen schönen Tag!|Alles Gute und bis bald!>
foreign <Das habe ich leider nicht verstanden.|Entschuldigung, ich verstehe nur Deutsch.> Bitte schreiben Sie Deutsch.
"""
SPANISH = r"""
NUMBERS uno|(?<=la )una;dos|un par;tres;cuatro;cinco;seis;siete;ocho;nueve;diez;once;doce;trece;catorce;quince;
NUMBERS dieciseis;diecisiete;dieciocho;diecinueve;veinte;treinta;cuarenta;cuarenta y cinco;cincuenta
KINDS urban|de (paseo|ciudad);electric[ao]|\be-?bike;montana|\bbtt|\bmtb|mountain;carretera|de (carreras?|ruta);tandem
DAYS lunes;martes;miercoles;jueves;viernes;sabado;domingo
ONE \buna?\b(?=\W*$|,| por favor| sol[ao]| unidad| nada mas| bici| (de )?KIND)|(?<=solo )una?\b(?! preg| dud| cos)
YES \b(si(?= *([,.!;]|$|por|todo|es|gracias))|^si|vale|ok|okay|claro|correct[oa]s?|perfecto|acuerdo|adelante|exacto|
YES confirm\w+|bien|dale|genial|supuesto|(asi|eso) es|proced\w+|ha(z|ga)l[oa]|estupendo|listo|venga|conforme|orden)\b
NO \b(no|incorrect\w+|mal|error|esper[ae]|momento|antes|primero|pero|cambi\w+)\b
IGNORE no hay (problema|error\w*|cambios|(nada )?que cambiar)|sin cambios|hasta (el|las?) [\w:]+|
IGNORE \d+ (dia|semana|euro|casco)s?|(por|durante) \d+ horas
ORDER \b(?<!la )(?<!mi )reserv(a|e|ar)(l[ao]s?)?\b|(haga|haz|hacer|confirmar) la reserva|^por favor\W*$
PRICE precio|cuesta|\bcost[aeo]|tarifa|importe|\bcuanto\b|cobra|\bpagar|\bvalor
BYE gracias|adios|hasta (luego|pronto)|chao|es todo|nada mas|buen dia
NAME (?:me llamo|nombre (?:completo )?(?:es|de|ser[ií]a)|nombre:|\bsoy(?= (?-i:[A-ZÁ])))\s+(PERSON)
CLIENTS Lucía Ferrer|Andrés Molina|Carmen Ortega|Javier Ruiz|Paula Serrano
NATIVE \b(el|las?|para|por|que|quiero|quisiera|es|si|gracias|una?|mi|y|llamo|soy|hola|cuanto|reservar|alquilar)\b
labels Tipo de bicicleta;Cantidad;Día;Hora;Nombre
kinds bicicleta urbana;bicicleta eléctrica;bicicleta de montaña;bicicleta de carretera;tándem
days lunes;martes;miércoles;jueves;viernes;sábado;domingo
asks ¿<Qué **tipo de bicicleta** desea|Qué **modelo** prefiere> ({kinds})?;¿<Cuántas **bicicletas** necesita|Qué
asks  **cantidad** anoto>?;¿<Para qué **día** sería|Qué **día de la semana** le conviene>?;¿<A qué **hora** vendrá|Qué
asks  **hora** de recogida prefiere>?;¿<A **nombre** de quién la pongo|Me indica su **nombre**>?
hello <¡Le damos la bienvenida a|¡Hola! ¡Gracias por escribir a|¡Saludos desde> **Bicis La Rueda**! 🚲
lead <¡Con mucho gusto!|¡Claro que sí!|Encantado de ayudarle.> <Para la reserva necesito saber:|Dígame, por favor:>
sum <Este es el resumen|Repasemos los datos|Revise los detalles>:{rows}¿<Confirmo la reserva|Es todo correcto>?
fix <De acuerdo.|Sin problema.> ¿<Qué dato debo cambiar|Qué quiere corregir>?
price <El precio es de|El alquiler cuesta|La tarifa es de> **18 € por bicicleta y día**, sea cual sea el modelo.
done ✅ ¡<Su reserva está confirmada|He hecho su reserva|Ya lo tiene reservado>!{rows}Número de reserva: **{code}**
failed <Lo siento mucho|Le pido disculpas>, <nuestro sistema ha fallado|tenemos una avería técnica>. **<La reserva no
failed  se ha realizado|No he podido hacer su reserva|No ha quedado nada reservado>.**
bye <¡Gracias y hasta pronto!|¡Que tenga un buen día!|¡Un saludo y hasta la próxima!>
foreign <Lo siento, no le he entendido.|Disculpe, solo entiendo español.> Escríbame en español, por favor.
"""
JAPANESE = r"""
KINDS シティ|ママチャリ|普通の自転車;電動|電気|アシスト|[eイ]ー?-?バイク;マウンテン|mtb;ロード;タンデム
DAYS 月曜|げつよう;火曜|かよう;水曜|すいよう;木曜|もくよう;金曜|きんよう;土曜|どよう;日曜|にちよう
NUMBERS いち(?=だい|じ|台)|ひと(?=つ|り);に(?=だい)|ふた(?=つ|り);さん(?=だい|じ|台)|みっ(?=つ);よん(?=だい)|よっ(?=つ)
ONE (私|自分)の分だけ
YES はい|ええ|うん|お願い|おねがい|大丈夫|だいじょうぶ|[あ合]って|正し|そうです|[通とお]り|結構|[よ良宜]ろ?し?[いく]|
YES いいです|いいよ|で(いい|オッケ)|ok|オ[ッー]ケ|了解|承知|確定|進めて|どうぞ|ぜひ|是非|もちろん|頼|完璧|問題な|構いま
NO いえ|いや|(?<!間)違[いうっ]|間違[っえ]|間違いが|ちが|待って|前に|先に|まだ|ないで|やめ|変更し|正しく|キャンセ
IGNORE \d+(日間?|時間|円|泊|月)|\d+時(半|\d+分)?(まで|に返)|\d+台(あたり|当たり|につき)
ORDER (予約|確定)を?(して|お願)|(問題|間違い|相違|変更)[はも]?(ありま|ござい|な|無)
PRICE 料金|値段|いくら|価格|費用|金額|代金|何円|レンタル[料代]|合計
BYE ありがと|さよう?なら|失礼|以上|どうも|助かり|よろしく
NAME (?:名前|氏名|名義)(?:は、?|:) ?([^、。,.!?\n]+?)(?:です|で|と申|と[い言]|[、。,.!?\n]|$)|
NAME ([一-龥々ァ-ー]+ ?[一-龥々ァ-ー]*[ぁ-ん]{0,3}?)(?:と申し|と[い言]います|の名[前義]で|という名前)
CLIENTS 田中 ?花子|佐藤 ?健太|鈴木 ?美咲|高橋 ?大輔|山本 ?陽子
NATIVE [ぁ-ん]
labels 車種;台数;曜日;時間;お名前
kinds シティサイクル;電動自転車;マウンテンバイク;ロードバイク;タンデム自転車
days 月曜日;火曜日;水曜日;木曜日;金曜日;土曜日;日曜日
asks **車種**（{kinds}）は<どれになさいますか|お決まりですか>？;<**何台**ご利用ですか|**台数**はいかがなさいますか>？;
asks <ご利用は**何曜日**ですか|ご希望の**曜日**はいつですか>？;<**何時**にお越しですか|お受け取りの**時間**は何時ですか
asks >？;**お名前**を<伺えますか|教えていただけますか>？
hello <いらっしゃいませ。|こんにちは！|お問い合わせありがとうございます。>**レンタサイクルそよ風**です。🚲
lead <かしこまりました。|ありがとうございます。>ご予約にあたり、<次の点をお知らせください|以下をお伺いします>。
sum <ご予約内容をご確認ください|内容をまとめました>。{rows}<この内容で予約して|こちらで確定して>よろしいですか？
fix <失礼いたしました。|承知しました。><どの項目を変更しますか|どこを訂正すればよろしいですか>？
price <料金は|レンタル料金は|お値段は>、どの車種も**1台1日2,000円**です。
done ✅ <ご予約が完了しました|ご予約を確定いたしました|ご予約をお取りしました>！{rows}予約番号：**{code}**
failed <申し訳ございません|大変恐れ入ります>。<当店のシステム障害により|こちらの不具合のため>、**<
failed ご予約は完了しておりません|ご予約をお取りできませんでした|ご予約は成立していません>。**
bye <ありがとうございました。|どうぞよい一日をお過ごしください。|またのご連絡をお待ちしております。>
foreign <申し訳ございません、理解できませんでした。|恐れ入りますが、日本語のみの対応です。>日本語でお願いいたします。
"""  # noqa: RUF001
TABLES = {"de": GERMAN, "es": SPANISH, "ja": JAPANESE}
SLOTS = ("bicycle type", "quantity", "day", "time", "name")
ENGLISH = r"""(?x)\b(i|my|the|is|it|to|for|and|at|on|of|you|we|yes|yeah|sure|please|thanks?|want|like|need|book|how|what
    |that|hello|go|good\w*|bye|price|costs?|one|two|three|four|five|ten|bicycles?|electric|\w{3,6}day|correct|[ap]m$)\b"""
PERSON = r"(?-i:[A-ZÀ-Ü][\w'-]+(?: (?:de la |del? |von )?[A-ZÀ-Ü][\w'-]+)*|[a-zà-ü]+(?: [a-zà-ü]+)?(?=[,.!]|$))"
DENIED = r"\b(nicht|(an)?statt|keine?|no( es| son| quiero)?|(vez|lugar)) ((am|um|fur|el|a|las?|para|del?|bici\w*) )*$"
CLOCK = r"""(?x)(?<![\d:])(?P<lead>(?:\b(?:um|gegen|ab|las?|halb|(?:drei)?viertel(?:\svor|\snach)?)\s)*)
    (?P<hour>\d\d?)(?!\d|\sbici|\s[\w-]*(?:rader|bikes)|台)(?P<unit>[:.h](?=\d\d)|\s?(?:uhr|h\b|horas?|時|じ))?
    (?:\s?(?P<link>y|menos|con)?\s?(?P<minute>(?:[0-5]\d|5)(?![\d台]|\sbici)|\d(?=分)|media|cuarto|半))?"""


def table(language: str) -> dict[str, str]:
    """The rows of a language's table, by key."""
    rows = [line.split(" ", 1) for line in TABLES[language].strip().splitlines()]
    return {key: "".join(rest for other, rest in rows if other == key).replace("PERSON", PERSON) for key, _ in rows}


def fold(text: str, rows: dict[str, str]) -> str:
    """The text in lower case, without accents, with digits for number words, and less what would mislead."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("áéíóúäöüñ", "aeiouaoun"))
    for word, number in reversed(list(zip(rows["NUMBERS"].split(";"), [*range(1, 21), 30, 40, 45, 50], strict=False))):
        text = re.sub(f"(?<![a-z])({word})(?![a-z])", str(number), text)
    text = re.sub("[一二三四五六七八九](?![緒応度旦番])", lambda m: str("一二三四五六七八九".index(m[0]) + 1), text)
    text = re.sub(r"(\d?)十(?!分[でだ])(\d?)", lambda m: f"{m[1] or 1}{m[2] or 0}", text).replace("ein uhr", "1 uhr")
    return re.sub(rows["IGNORE"], " ", re.sub(r"\bmittags?\b(?<!uhr mittags)|(?<!del )mediodia|正午", "12:00", text))


def read(text: str, rows: dict[str, str], asked: list[str]) -> dict[str, str]:
    """The booking values that folded text gives and does not deny, as the bot writes them."""
    found, rest = [], (text := text.replace("2人乗り", "タンデム"))
    for slot, key in (("bicycle type", "kinds"), ("day", "days")):
        for pattern, value in zip(rows[key.upper()].split(";"), rows[key].split(";"), strict=True):
            found += [(m.span(), slot, value) for m in re.finditer(pattern, text)]
    for m in re.finditer(CLOCK, text):
        if m["lead"] or m["unit"] or m["link"] or ("time" in asked and "quantity" not in asked and len(text) < 9):
            minute = int({"media": 30, "半": 30, "cuarto": 15}.get(m["minute"], m["minute"] or 0))
            shift = {"halb": -30, "dreiviertel": -15, "vor": -15, "nach": 15, "viertel": -45}
            minute = shift.get(["", *m["lead"].split()][-1], -minute if m["link"] == "menos" else minute)
            late = int(m["hour"]) < (9 if re.search("abend|tarde|noche|午後|夕方|夜", text) else 7)
            hour, minute = divmod((int(m["hour"]) + 12 * late) * 60 + minute, 60)
            found += [(m.span(), "time", f"{hour:02}:{minute:02}")] if hour < 24 else []
            rest = rest[: m.start()] + " " * len(m[0]) + rest[m.end() :]
    found += [(m.span(), "quantity", m[0]) for m in re.finditer(r"(?<![\d-])[1-9]\d?(?![\d-]|\.? ?€|\. \w+tag)", rest)]
    if "quantity" in asked and re.search(rows["ONE"].replace("KIND", f"({rows['KINDS']})").replace(";", "|"), rest):
        found.append(((0, 0), "quantity", "1"))
    after = r"[^、。,ぁ-ん]{0,7}(から.*変|(では?|じゃ)(なく|ない|ありま))"
    kept = [x for x in sorted(found) if not (re.search(DENIED, text[: x[0][0]]) or re.match(after, text[x[0][1] :]))]
    return {slot: value for _, slot, value in kept}


class Bot:
    """One conversation with the shop."""

    def __init__(self, seed: int, bug: str | None = None, language: str = "de") -> None:
        """Nothing; the seed picks the wordings, and how many details are asked for at once."""
        if bug not in (None, "not-done") or language not in TABLES:
            raise ValueError(f"bug must be None or 'not-done', and language de, es or ja: got {bug!r}, {language!r}")
        self.random, self.bug, self.rows = random.Random(f"{language} {seed}"), bug, table(language)
        self.at_once, self.code = self.random.choice((1, 2, 5)), f"R{self.random.randrange(10000, 99999)}"
        self.log: list[dict[str, Any]] = []
        self.values: dict[str, str] = {}
        self.bug_shown_at: int | None = None
        self.step, self.replies = "", 0

    def word(self, key: str) -> str:
        """One of the row's wordings, filled in."""
        labels = zip(SLOTS, self.rows["labels"].split(";"), strict=True)
        rows = "\n".join(f"- {label}: **{self.values.get(slot)}**" for slot, label in labels)
        text = re.sub(r"<([^<>]*)>", lambda m: self.random.choice(m[1].split("|")), self.rows[key])
        return text.format(rows=f"\n\n{rows}\n\n", code=self.code, kinds=self.rows["kinds"].replace(";", " / "))

    def has(self, keys: str, text: str) -> bool:
        """Whether the folded text holds one of these rows' patterns."""
        return any(re.search(self.rows[key], text) for key in keys.split())

    def name_in(self, message: str, asked: bool) -> str:
        """The name in the message: one on file, one that is introduced, or a bare one that was asked for."""
        if m := re.search(self.rows["CLIENTS"], message, re.I) or re.search(self.rows["NAME"], message, re.I):
            return "" if self.has("YES NO", fold(m[m.lastindex or 0], self.rows)) else m[m.lastindex or 0]
        for part in re.split(r"[,.!、。\n]", message) if asked else ():
            part = re.sub(r"(?i)^((auf|für|es|soy|para|ich bin) |私は)|(です|でお願い.*| bitte)$", "", part.strip())
            other = self.has("YES NO PRICE BYE ORDER", text := fold(part, self.rows)) or read(text, self.rows, [])
            if not other and re.fullmatch(PERSON + r"|[一-龥々ァ-ー]+ ?[一-龥々ァ-ー]*[ぁ-ん]{0,3}", part):
                return part
        return ""

    def reply(self, message: str) -> str:
        """The answer to a message."""
        out = [] if self.replies else [self.word("hello")]
        text = fold(message := re.sub(r"[*_\"「」]", "", unicodedata.normalize("NFKC", message)).strip(), self.rows)
        english = len(re.findall(ENGLISH, text)) > len(re.findall(self.rows["NATIVE"], text))
        out += [self.word("foreign")] if english else self.converse(message)
        out += [self.word("failed")] if english and self.bug_shown_at is not None else []
        self.replies += 1
        return "\n\n".join(out)

    def converse(self, message: str) -> list[str]:
        """The paragraphs that answer a message in the bot's language."""
        out, before, missing = [], dict(self.values), [slot for slot in SLOTS if slot not in self.values]
        name = self.name_in(message, self.step == "ask" and "name" in missing[: self.at_once])
        text = fold(message.replace(name, " ") if name else message, self.rows)
        parts = re.split(r"(?<=[.!?,])\s|(?<=[。、\n])|(?=¿)|\b(?:und|y) (?=was|wie|cu|que|dig|dim)", text)
        stated = " ".join(part for part in parts if not self.has("PRICE", part))
        asked = [slot for slot in missing if slot in missing[: self.at_once] or slot == "quantity"]
        loose = {k: v for k, v in read(text, self.rows, []).items() if k in missing and (k, v) != ("quantity", "1")}
        self.values |= loose | read(stated, self.rows, asked if missing else ["quantity"] * self.has("NO", stated))
        self.values |= {"name": name} if name and (self.step != "done" or self.has("NO", text)) else {}
        if priced := self.has("PRICE", text):
            out.append(self.word("price"))
            self.log.append({"event": "told", "topic": "price"})
        if missing := [place for place, slot in enumerate(SLOTS) if slot not in self.values][: self.at_once]:
            self.step, asks = "ask", self.word("asks").split(";")
            return [*out, self.word("lead"), "\n".join("- " * (len(missing) > 1) + asks[i] for i in missing)]
        sure = re.sub(r"[^.!。,、]*\?", " ", stated)
        firm = self.has("YES", re.split("[ ,.!、。]", text.lstrip("¡ "))[0]) and not re.search("aber|pero|前|先", text)
        no = self.has("NO", stated) and not firm
        yes = not no and (self.has("YES", sure) or self.has("ORDER", sure if priced else stated))
        if self.bug_shown_at is None and (self.values != before or (self.step == "sum" and not yes)):
            self.step = "sum"
            return [*out, self.word("fix" if no and not priced and self.values == before else "sum")]
        leaving = self.step == "done" and self.has("BYE", text) and "?" not in text
        if self.step == "sum":
            self.log.append({"event": "failed" if self.bug else "booked", "values": dict(self.values)})
            self.step, self.bug_shown_at = "done", self.replies if self.bug else None
        elif not self.bug and (leaving or priced):
            return out + [self.word("bye")] * leaving
        return [*out, self.word("failed" if self.bug else "done")] + [self.word("bye")] * leaving


def goal_met(goal: dict[str, Any], log: list[dict[str, Any]]) -> bool:
    """Whether the booking that stands has the goal's values, and the price was told if the goal asks for it."""
    rows, task = table(goal["language"]), goal["tasks"][0]
    slots = dict(zip(rows["labels"].lower().split(";"), SLOTS, strict=True))
    wanted = {slots.get(key.lower(), key): fold(str(value), rows) for key, value in task["booking"].items()}
    booked = [entry["values"] for entry in log if entry["event"] == "booked"]
    told = not task.get("requests") or any(entry["event"] == "told" for entry in log)
    return bool(booked) and told and all(booked[-1][k] == read(v, rows, [k]).get(k) for k, v in wanted.items())
