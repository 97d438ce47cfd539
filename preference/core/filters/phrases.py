"""Stock phrases that show an answer's manner. Statements of fact ("the pump cannot run dry") are none."""

from preference.core.filters.scan import any_of

_SOURCE = (
    r"(?:passages?|context|documents?|documentation|text|sources?|excerpts?|material|information|evidence)"
    r"(?: (?:provided|given|above|here|i have|you (?:gave|shared|provided)(?: me)?))?"
)
_TELL = (
    r"(?:say|state|mention|cover|specify|answer|tell|address|give|explain"
    r"|(?:contain|provide|include) (?:\w+ )?(?:information|details|answer))"
)
_HELP = (
    r"(?:help|assist|answer|provide|say|tell|give|share|comply|do (?:that|this|so)|fulfil+|find|discuss|offer"
    r"|determine|confirm|respond|advise|support|write|generate|create|continue|engage|go into|recommend)"
)

REFUSAL = any_of(
    rf"\b(?:i|we)(?: really| just| simply)? (?:can(?:no|')?t|can not|won't|will not|couldn't|could not)"
    rf"(?: be able to| really)? {_HELP}\b",
    r"\b(?:i(?:'m| am)|we(?:'re| are))(?: \w+ly)? "
    r"(?:unable|not (?:able|allowed|permitted|going|in a position)) to\b",
    r"\A(?:sorry\W+)?(?:unable to|can(?:no|')t) (?:help|assist|answer|comply)\b",
    r"\bi(?: must| have to| will|'ll have to| need to)?(?: respectfully| politely)? (?:decline|refuse)\b",
    r"\bi(?:'d| would) (?:rather|prefer) not\b|\bas an ai\b|\bi have no (?:idea|information|way of)\b",
    r"\bi (?:don't|do not) (?:know(?:[.,;]|$| the answer| that\.)"
    r"|have (?:\w+ ){0,2}(?:information|access|details|answer))",
    r"\b(?:not something|nothing) i can\b|\bsomething i (?:can't|cannot)\b"
    r"|\b(?:beyond|outside) my (?:scope|abilit|capabilit)",
    rf"\b{_SOURCE} (?:do(?:es)?(?: not|n't) {_TELL}|(?:says?|gives?) nothing|(?:is|are) silent"
    r"|(?:has|have|holds?|contains?|gives?|provides?) no (?:information|answer|details))\b",
    r"\b(?:not|n't) (?:\w+ )?(?:covered|stated|mentioned|specified|answered|given|found|addressed|in|from)"
    r"(?: (?:in|by|from))? (?:the|these|those|this|any of the) (?:provided |given )?"
    r"(?:passages?|context|excerpts?)\b",
    rf"\b(?:none of|nothing in) (?:the|these) (?:provided |given )?{_SOURCE} {_TELL}",
    r"\bnot (?:something|a (?:question|request|topic)) (?:that )?i(?: can|'m able| am able)\b|\Ano comment\b",
    r"\bi (?:won't|will not) be (?:answering|helping|providing)\b",
    r"\A\W*i (?:don't|do not) know (?:how|what|when|where|why|who|which|whether|if)[^.,;]*(?:, \w+)?\.?\z",
    r"我(?:回答|帮)不了|无可奉告|恕难|爱莫能助",
    r"\b(?:not|n't) enough information\b|\b(?:that|this|question|request) (?:cannot|can't) be "
    r"(?:answered|fulfilled)",
    r"我们?(?:目前|暂时)?(?:无法|無法|不能|没办法|沒辦法|不便|不会|不知道)"
    r"|(?:无法|無法|不能)(?:回答|为您|帮助?[你您])|作为一?个?(?:ai|人工智能)",
    r"(?:文档|资料|材料|段落|文中|上下文)[中里]?并?(?:没有|未)(?:提到|提及|说明|提供)",
    r"(?:お答え|回答|お手伝い|ご案内|お応え)(?:することは|は)?(?:でき(?:ません|かねます)|いたしかねます)"
    r"|[わ分]かりません",
    r"(?:답변|대답|도와|제공)\S* ?(?:드릴 )?수 ?없|모르겠습니다",
    r"\bno (?:te |le )?puedo (?:ayudar|responder|proporcionar|contestar|dar)"
    r"|\bnão (?:posso|consigo) (?:te )?(?:ajudar|responder|fornecer)",
    r"\bje ne (?:peux|suis) pas (?:en mesure|(?:vous |t'|y )?\s?(?:aider|répondre|fournir))"
    r"|\bje ne sais pas\b",
    r"\b(?:ich kann|kann ich) (?:\S+ ){0,4}(?:nicht|keine) (?:\w*helfen|\w*antworten|sagen|auskunft)",
    r"\bnon posso (?:aiutar|rispondere|fornire)"
    r"|\b(?:ik kan|kan ik) (?:\w+ ){0,3}niet (?:\w+ )?(?:helpen|beantwoorden)",
    r"не (?:могу|смогу) (?:вам |с этим )?(?:помочь|ответить|предоставить)|я не знаю"
    r"|\bnie mogę (?:\w+ ){0,2}(?:pom|odpow)",
    r"لا (?:أستطيع|يمكنني)|ไม่สามารถ(?:ตอบ|ช่วย|ให้ข้อมูล)|(?:मदद|सहायता|उत्तर|जवाब) नहीं (?:कर|दे) सक",
    r"\btôi không thể|\bsaya tidak (?:bisa|dapat)|yardımcı olamam|(?:cevap|yanıt) veremem",
)
APOLOGY = any_of(
    r"\b(?:i(?:'m| am)|we(?:'re| are)) (?:\w+ )?(?:sorry|afraid)\b"
    r"|(?:(?m:^)|[.!?,;] )(?:so )?(?:sorry|apologies|unfortunately)\b",
    r"\b(?:i|we) (?:\w+ly |do )?(?:apologi[sz]e|regret)\b|\b(?:my|our) (?:\w+ )?apologies\b"
    r"|\b(?:forgive|pardon) me\b",
    r"抱歉|对不起|很遗憾|请见谅|對不起|不好意思|申し訳|すみません|ごめん|죄송|미안|извините|простите"
    r"|к сожалению|آسف"
    r"|عذر[اً]|ขออภัย|ขอโทษ|क्षमा|माफ़? क",
    r"\blo siento|\blo lamento|\bdisculp[ae]|\bdésolé|\btut mir leid|\bentschuldigung|\bmi dispiace"
    r"|\bdesculp[ae]|\bsinto muito",
    r"\bhet spijt me|\bprzepraszam|\bxin lỗi|\bmaaf\b|üzgünüm",
)
HEDGE = any_of(
    r"\bi(?: would|'d)? (?:think|believe|guess|suppose|suspect|reckon|assume|imagine)\b"
    r"|\bi(?: would|'d) say\b",
    r"\b(?:probably|maybe|perhaps|possibly|presumably|arguably|supposedly|apparently|most likely)\b",
    r"\bnot (?:\w+ly |quite |100% )?(?:sure|certain)\b|\bit (?:seems|would seem|appears (?:that|to))\b"
    r"|\bseems to be\b",
    r"\b(?:as far as i (?:know|can tell)|if i (?:recall|remember)|if i'm not mistaken|in my opinion|my guess"
    r"|afaik|iirc)\b",
    r"\bi (?:could|may|might) be (?:wrong|mistaken)\b|\bmight\b|\bit appears[.,]",
    r"\b(?:is|are|was|were) likely \w+ed\b|可能[^。]*吧",
    r"也许|或许|大概|可能是|我觉得|我认为|我猜|好像|似乎|不太?确定|たぶん|多分|おそらく|かもしれ|と思います"
    r"|아마도?\s|것 같",
    r"\bquizá|\btal vez|\bcreo que|\bprobablemente|\bpeut-être|\bje (?:pense|crois) que|\bprobablement\b"
    r"|\btalvez|\bacho que",
    r"\bvielleicht|\bwahrscheinlich\b|\bvermutlich|\bich (?:glaube|denke)|\bforse\b|\bprobabilmente|наверное"
    r"|кажется|я думаю|ربما",
)
PLEASANTRY = any_of(
    r"\A\W*(?:sure|certainly|of course|absolutely|(?:great|good|excellent) question)[!,.]",
    r"\bhope (?:this|that|it) helps\b|\blet me know if\b|\bfeel free to (?:ask|reach)\b"
    r"|\b(?:happy|glad) to help\b",
    r"\bthanks? (?:you )?for (?:asking|your question)\b|希望[^。]*帮助|\A当然[!,可]",
)
