"""Made-up customers' messages on known topics, in five languages. A model wrote the phrases."""

import numpy as np
import pandas as pd

# For each language: what joins two phrases; openings; endings; and for each topic, its subjects and its complaints.
_PHRASES = {
    "English": (
        " ",
        "|Hello,|I am writing because|I think that|Once again|It seems that",
        "and I need help.|since last week.|which is a pity.|so what can I do?|as I told you.|today.",
        [
            (
                "the parcel|my delivery|the courier with my parcel",
                "is late|never arrived|arrived late|was not delivered",
            ),
            ("the invoice|my bill|the amount on the invoice", "is too high|was charged twice|has a wrong charge"),
            ("my password|the login|the password reset", "is rejected|has expired|locks my account|gets me locked out"),
            ("the battery|the charger of the battery|my battery", "drains quickly|gets hot|overheats and drains"),
            ("the jacket|the sleeve of the jacket|my shirt", "is a size too small|does not fit|fits too tightly"),
        ],
    ),
    "German": (
        " ",
        "|Hallo,|Guten Tag,|Ich glaube,|Schon wieder:|Es ist so:",
        "und ich brauche Hilfe.|und das ist schade.|und was kann ich tun?|wie ich schon sagte.|seit gestern.",
        [
            ("das Paket|meine Lieferung|die Paketlieferung", "kommt zu spät|ist nie angekommen|wurde nicht geliefert"),
            ("die Rechnung|der Rechnungsbetrag|der Betrag", "ist zu hoch|wurde doppelt abgebucht|ist falsch berechnet"),
            ("mein Passwort|die Anmeldung|das neue Passwort", "wird abgelehnt|ist gesperrt|sperrt mein Konto"),
            ("der Akku|das Ladegerät für den Akku|mein Akku", "ist schnell leer|wird heiß|wird beim Laden heiß"),
            ("die Jacke|der Ärmel der Jacke|das Hemd", "ist eine Größe zu klein|passt nicht|hat die falsche Größe"),
        ],
    ),
    "Russian": (
        " ",
        "|Здравствуйте,|Мне кажется, что|Опять|Я пишу, потому что",
        "и мне нужна помощь.|и это очень жаль.|и что мне делать?|как я уже говорил.|со вчерашнего дня.",
        [
            ("посылка|моя доставка|доставка посылки", "опаздывает|так и не пришла|пришла с опозданием"),
            ("оплата|сумма в счёте|оплата по счёту", "слишком большая|списана дважды|списана неверно"),
            ("мой пароль|вход в аккаунт|новый пароль", "не принимается|заблокирован|блокирует аккаунт"),
            ("батарея|зарядка батареи|моя батарея", "быстро садится|сильно греется|греется и садится"),
            ("куртка|рубашка|новая куртка", "мала на размер|не того размера|слишком тесная"),
        ],
    ),
    "Chinese": (
        "",
        "|你好，|我觉得|请问为什么|我想说的是",
        "，请帮我看一下。|，我该怎么办？|，真的很失望。|，我已经说过了。|，谢谢。",
        [
            ("我的包裹|快递|快递的包裹", "还没有送到|送到得太晚了|一直没有发货"),
            ("我的账单|发票金额|账单的金额", "太高了|被重复扣款了|扣款不对"),
            ("我的密码|登录密码|登录的账号", "被锁定了|无法重置|总是验证失败"),
            ("电池|电池充电器|我的电池", "耗电很快|发热严重|充电时发热"),
            ("这件外套|外套的袖子|这件衬衫", "尺码太小了|不合身|尺码不合身"),
        ],
    ),
    "Thai": (
        "",
        "|สวัสดีครับ |ฉันคิดว่า|ทำไม|อยากแจ้งว่า",
        " ช่วยดูให้หน่อย| ต้องทำอย่างไร| ผิดหวังมาก| ขอบคุณครับ|ตั้งแต่เมื่อวาน",
        [
            ("พัสดุ|พัสดุของฉัน|การจัดส่งพัสดุ", "ยังมาไม่ถึง|ล่าช้า|จัดส่งล่าช้า"),
            ("ใบแจ้งหนี้|ยอดเงิน|ยอดเงินในใบแจ้งหนี้", "สูงเกินไป|ถูกหักเงินซ้ำ|คิดเงินผิด"),
            ("รหัสผ่าน|รหัสผ่านใหม่|บัญชีและรหัสผ่าน", "ถูกล็อก|หมดอายุ|เข้าสู่ระบบไม่ได้"),
            ("แบตเตอรี่|ที่ชาร์จแบตเตอรี่|แบตเตอรี่ของฉัน", "หมดเร็ว|ร้อนมาก|ร้อนตอนชาร์จ"),
            ("เสื้อ|แขนเสื้อ|เสื้อตัวนี้", "ขนาดเล็กไป|ใส่ไม่พอดี|ขนาดไม่พอดี"),
        ],
    ),
}
LANGUAGES = tuple(_PHRASES)


def messages(language: str, rows: int, seed: int = 0) -> pd.DataFrame:
    """The columns are `message` and its known `topic!`."""
    space, openings, endings, topics = _PHRASES[language]
    rng = np.random.default_rng(seed)
    known = rng.integers(len(topics), size=rows)
    texts = []
    for topic, picks in zip(known, rng.random((rows, 4)), strict=True):
        choices = [phrases.split("|") for phrases in (openings, *topics[topic], endings)]
        texts.append(space.join(own[int(pick * len(own))] for own, pick in zip(choices, picks, strict=True)).strip())
    return pd.DataFrame({"message": texts, "topic!": [f"topic {topic + 1}" for topic in known]})
