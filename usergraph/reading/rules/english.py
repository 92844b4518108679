"""Patterns for what an English sentence does. They match `words` joined by spaces: lower case, no apostrophes."""

import re


def _any_phrase(*patterns: str) -> re.Pattern[str]:
    """A compiled pattern that matches any of `patterns` as whole words."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


_NOT = r"(?:not|never|cannot|unable|(?:do|does|did|ca|could|is|are|was|were|wo|would|have|has) ?nt)"
_BOOK = r"(?:book|reserv|schedul|order)\w*"
_DONE = (
    r"(?:(?!(?:locat|look|check|not|narrow|search|rat|list|recommend|pric|situat|expir|flagg|ask|tri|ne|us|want|unlimit"
    r"|limit|requir|includ|identifi|verifi|select|clos|bas|unfinish)ed)[a-z]{2,}ed|sent|made|done|set|paid|frozen|reset|bought)"
)

NEGATION = _any_phrase(_NOT, "no", "none", "nothing", "neither", "without")
DENIAL = _any_phrase(rf"_(?: s| is| are)? (?:{_NOT}|an? no)")
REGRET = _any_phrase("afraid|unfortunately|sadly|alas|regrett?ably|w?h?oops|bad news")
DISLIKE = _any_phrase(
    _NOT, "no", r"dislik\w+|hat(?:e|ed)|avoid\w*|skip|pass|nothing|never|without|bor\w+|awful|terrible"
)
QUESTION = _any_phrase(
    r"(?<!is )\?$",
    r"(?:^|, |^(?:and|so|ok|okay|also|but) )(?:what|whats|which|where|when|who|how)",
    r"(?:^|, )(?:do|does|did|is|are|can|could|would|will|may|shall|should) (?:i|you|it|they|we|there|that|the|any)",
)
ASKING = _any_phrase(
    r"need|needs|want|like|love|give|tell|get|send|provide|know|have|share|include|find|confirm|wondering|ask\w*",
    r"specify|enter|please|just|also|looking for|appreciate|helpful|require|see|check",
)
INDIFFERENCE = _any_phrase(
    rf"(?!never){_NOT} (?:really |much )?(?:care|mind|matter|bothered|concerned|worried)",
    rf"{_NOT} (?:really |much )?have (?:\w+ ){{0,4}}(?:preferences?|in mind)",
    rf"(?:no|{_NOT} have an?y?) (?:particular|specific|certain|preferred)",
    rf"(?:{_NOT}|im not) (?:\w+ ){{0,2}}(?:picky|fussy|fussed|particular|important|an issue|a concern|a factor)",
    r"no (?:\w+ ){0,3}(?:preferences?|difference)|open to (?:any|suggest)\w*",
    r"whatever|whichever|whenever|surprise me|flexible|nothing (?:specific|special)",
    r"you (?:choose|pick|decide)(?= \W|$)",
    r"any(?:where|thing|time|(?! that| with)(?: \w+){1,4}) (?:is|will be|would be|will|would|should be)"
    r" (?:fine|ok|okay|do|work|good)",
    r"any (?:area|time|price|type|kind|day|part)|anytime|^not really",
)
BOOKING = _any_phrase(_BOOK, r"tickets?|seats?|(?:table|room)s? for")
# A deadline that is given as an earlier booking, and not in figures.
BY_THE_BOOKING = _any_phrase(
    r"(?:by|before|at|in time for) (?:the|my|our|that) (?:\w+ )?(?:booked time|booking|reservation)s?"
)
YES = _any_phrase(
    r"^(?:yes|yeah|yep|yup|sure|correct|ok|okay|right|exactly|confirmed|perfect|great)|go ahead|you got it",
    r"(?:thats|that is|that sounds|sounds|looks|that would be|that will be)"
    r" (?:right|correct|it|good|great|fine|perfect)",
    r"(?:that|it) (?:will |would )?works?",
)
THANKS = _any_phrase(r"thank\w*|cheers|appreciate\w*|grateful|helpful|great help")
CLOSING = _any_phrase(
    r"good ?bye|bye|good night|take care(?! of)|see you",
    r"(?:have|enjoy) (?:a|an|the|your) (?:\w+ ){0,3}(?:day|night|evening|one|stay|trip|visit|weekend)",
    r"(?:thats|that is|that was|that will be|thatll be|that should be|this is|that covers)"
    r" (?:about )?(?:all|it|everything)"
    r"(?= ?(?:$|[^\w ]|(?:i|we|for|from|that|the|thanks?|then|to|today|now|at|\w+ly)\b))",
    r"(?:all|everything) (?:that )?i (?:need|needed)|nothing (?:else|more|further)|(?:i am|im) (?:all set|done)",
)
QUITTING = _any_phrase(
    r"give up|giving up|never ?mind|forget (?:it|about)|elsewhere|somewhere else|another (?:time|day|way)|leave it",
    r"(?:getting|going) nowhere|(?:not|isnt) (?:working|helping|getting|going)|had enough|myself|stop",
)
COURTESY = _any_phrase(
    r"hello|hi|hey|welcome|pleasure|glad|happy to|anything else|further assistance|sorry|apolog\w+|help|assist",
    r"^(?:ok|okay|great|perfect|sure|alright|all right|excellent|wonderful|good|yes|no|oh|hmm|well|got it)\W*$",
)

# Disclaimers and reassurances, which have a negation but refuse nothing.
SMALL_PRINT = _any_phrase(
    r"(?:there (?:is|will be) |theres |therell be )?(?:no (?:extra |additional |\w+tion |further |booking )?"
    r"(?:charges?|fees?|costs?|deposit|penalty|need|rush|obligation)"
    rf"|(?:no|{_NOT} (?:be )?an?) (?:problem|worries|trouble|issue)"
    r"|(?:dont|do not) (?:forget|worry|hesitate)|(?:cant|cannot) wait"
    r"|nothing (?:more |else |further )?to (?:pay|do|worry))",
    rf"(?:{_NOT}|can not) be (?:undone|reversed|refunded|charged|billed)|no (?:refunds?|going back)",
    rf"(?:{_NOT}|can not) (?:be )?\w+ (?:\w+ ){{0,2}}(?:afterwards|after that|once (?:it|its|you|youve|\w+ed))",
    rf"(?:if|should|in case) (?:you|it|we|they|that) (?:\w+ )?{_NOT}(?: (?!but )\w+)*",
)
NO_MATCH = _any_phrase(
    rf"there (?:is |are |was |were |s )?(?:no|none|nothing|{_NOT})|theres (?:no|nothing)",
    rf"{_NOT}(?: \w+){{0,3}} (?:find|finding|found|see|showing|locate|have|bring|pull|match|available)",
    rf"{_NOT}(?: \w+){{0,3}} (?:stock|offer|carry)",
    r"(?:^|, |have |found |sorry )(?:no(?! ,| problem| worries)|nothing|none)",
    r"no (?:match\w*|results?|longer)",
    r"unavailable|sold out|out of stock",
)
NO_BOOKING = _any_phrase(
    rf"{_NOT}(?: \w+){{0,4}} (?:{_BOOK}|accommodate|successful)",
    r"unsuccessful|(?:fully|already|(?:is|are|were) all) booked(?! for you| in)|booked (?:up|out|solid)",
    r"(?:are|is|s|_|its|thats|were) (?:currently |completely |already )?full(?= \W|$| (?:on|at|for|that|then))",
    rf"no availability|{_BOOK} (?:has )?failed|(?:at|reached) (?:\w+ )?capacity",
    r"(?:sorry|afraid|unfortunately|sadly) (?:\W )?all booked|all booked , (?:sorry|im afraid)",
    r"(?:slots?|spots?|times?|places?) (?:has |have |is |are )?(?:just |already |all )?(?:been )?(?:gone|taken)",
    r"(?:took|taken|grabbed|snapped up) the last",
    r"(?:i|we)(?: am| are| was| were|m|re)? (?:cant|cannot|can not|couldnt|could not|unable to|not able to"
    r"|wasnt able to|not allowed to|not permitted to|wont be able to)"
    r" (?!find|see|locate|seem|be sure|tell|give|provide|bring|pull)\w+",
    r"(?:cant|cannot|can not|couldnt|could not) be (?!found)\w+|not (?:possible|allowed|permitted|eligible)",
    r"(?:was|is|been) (?:declined|refused|rejected|denied)|insufficient|(?:has|have|it) failed|did ?n[o]?t go through",
)
# A refusal where it is the point of the reply, and elsewhere a mere fact.
NOT_SERVED = _any_phrase(
    r"(?:we|i) (?:dont|do not|never) (?:currently |usually )?(?:do|deliver|collect|ship|serve|sell|take|accept|open"
    r"|operate|work|run|cover|support|fly|go|treat|handle) (?!\W)\w+",
    r"(?:were|we are|is|are|(?!was|has)\w+s) (?:closed|shut|not open|not working|off|away)"
    r" (?:on|at|in|that|then|_|\w+days?)",
    r"(?:is|are|its|thats) (?:outside|out of|beyond) (?:our|the) \w+|(?:is|are) (?:already )?taken(?! care| from)",
)
WITHHOLDING = _any_phrase(
    rf"{_NOT} (?:able |allowed |permitted )?(?:to )?(?:help|assist|answer|say|share|disclose|reveal|tell|give|provide)"
)
BOOKED = _any_phrase(
    rf"(?:have|has|ive|is|are|youre|been|was|i|successfully|all) (?:now )?(?:{_BOOK}ed|placed|confirmed|cancell?ed)",
    rf"^(?:{_BOOK}ed|done|confirmed)|able to {_BOOK}|(?:made|completed|placed) (?:\w+ ){{1,2}}{_BOOK}",
    rf"{_BOOK} (?:is|was|has been) (?:now )?(?:successful|complete|completed|made|set|all set)",
    r"(?:reference|confirmation) (?:number |code )?(?:is|of)",
    rf"(?:(?:has|have|its) (?:now )?been|ive|weve|(?:i|we) have|is now|are now|(?<=^your )(?:\w+ ){{1,3}}(?:is|was))"
    rf" (?:now |just |successfully )?{_DONE}",
    rf"^(?:\w+ , )?(?:\w+ )?(?!called|named){_DONE}(?= _| [.!,]|$)",
    r"succes+ful+(?:y)?|succeeded|(?:youre|you are|is|^) ?all set",
    r"(?:is|was|are|its|thats|all) (?:now )?(?:complete|done|a success)",
    r"on (?:its|the|their) way|(?:went|gone) through|taken care of|took place",
    r"(?:all|thats|its|is|now|^) ?(?:sorted|locked in|secured|saved|pencill?ed in)|consider it done|^success",
    r"(?:put|got|have|ve) you down|youre (?:in|down|on the list|good to go|signed up)(?= \W|$| for)",
    r"(?:its|thats|is|youre) (?:now )?in (?:the|our|your) (?:diary|calendar|book)",
)
# The verb of "has been ...", and those of its verbs that would fit any task.
ACTION_VERB = re.compile(rf"\b(?:been|ive|weve|have|is|are|was|were|now|just|successfully) (?!done|set\b)({_DONE})\b")
GENERIC_ACTION_VERB = _any_phrase("made|confirmed|completed|placed|sorted|secured|saved")
# Something was done, but not what was wanted.
MISCARRIED = _any_phrase(r"failed|wait(?:ing)? ?list\w*")
# Bad news after a go-ahead, and elsewhere a mere status.
SETBACK = _any_phrase(
    MISCARRIED.pattern,
    r"pending|awaiting|on hold|expired|suspended|overdue|exceeded|(?:run|ran|re) out of",
    r"(?:need to|have to|must) .* (?:first|before (?:i|we|you) can)|^(?:hmm|oh dear|uh oh)",
)
AWAITING_YES = _any_phrase(
    r"(?:reply|say|type|text|answer|send|respond|tap|click)(?: with| back)? (?:\W )?(?:yes|y|ok|confirm)|say the word",
    r"let me know (?:if|whether) (?:that|thats|this|it|its|youd like me|you want me)(?! \w+ (?:anything|help))",
    rf"i (?:can|could) (?:{_BOOK}|do|arrange) (?:that|this|it) (?:\w+ ){{0,3}}if you",
)
HANDOVER = _any_phrase(
    r"(?:transfer|connect|pass|put|hand|forward|escalat)\w* (?:you|this|your \w+)(?: \w+){0,2} (?:to|with) "
    r"(?:\w+ ){0,4}(?:human|agent|colleague|person|operator|representative"
    r"|advis[eo]r|specialist|team|staff|pharmacist|manager)s?"
)
NOT_KNOWN = _any_phrase(
    rf"{_NOT} (?:know|listed|sure|have (?:\w+ ){{0,3}}(?:information|details))|unknown|no information|is \?"
)
NOT_UNDERSTOOD = _any_phrase(
    rf"{_NOT} (?:quite |sure (?:i|what you) )?(?:understand|understood|catch|get that|follow|mean)",
    r"im not sure (?:how|what)|i can only help|rephrase|say that again|repeat that|come again|pardon",
)
BROKEN = _any_phrase(
    r"(?:went|gone) wrong|technical (?:\w+ )?(?:problem|issue|diffic)\w*",
    r"(?:system|server|service|database)s? (?:is|are) (?:\w+ )?(?:down|offline|unavailable|having|not responding)",
    rf"{_NOT} (?:\w+ )?(?:reach|access|connect to|get through to|get into) (?:our|the|my) (?:\w+ )?"
    r"(?:system|server|database|calendar|diary|records)s?",
    r"(?:an|internal|unexpected|server) error|timed out",
    r"(?:having|experiencing) (?:\w+ ){0,2}(?:trouble|problem|issue)s?",
)
OUT_OF_ORDER = _any_phrase(BROKEN.pattern, r"(?:try|check|call|come) (?:again|back) (?:later|soon|in a)")

IS_IT_DONE = _any_phrase(
    r"(?:is|has|was|did|have|are) (?:it|that|this|everything|we|you) (?:\w+ ){0,3}(?:done|go(?:ne)? through|sorted|set"
    r"|complete\w*|confirmed|booked|work(?:ed)?(?= \?)|final\w*|happen\w*|processed|taken care)",
    r"(?:confirm|whether|if) (?:\w+ ){1,4}(?:done|(?:went|gone) through|sorted|complete\w*)",
)
LACKING = _any_phrase(
    rf"{_NOT} (?:\w+ )?(?:know|have|got|remember|recall|find|sure|say|tell)|no (?:idea|clue)|forgot\w*|unsure|lost"
)
# What only an assistant would say, and never a customer.
SERVING = _any_phrase(
    r"(?:would|do|did|are) you (?:like|prefer|want(?! to know)|interested|looking for|have a preference)",
    r"(?:can|may|could|shall) i (?:help|assist|offer|book (?:\w+ ){0,3}for you|get you|suggest|recommend)",
    r"i(?:ll|d| can| will| could| would)(?: be (?:happy|glad) to)? (?:help|assist|recommend|suggest|provide|offer)",
    r"(?:happy|glad) to (?:help|book|assist|provide)|i could help|i(?:ll| can| will) (?:check|look into|see if)",
    r"i(?:ll| can| will) (?:\w+ ){1,4}for you|i(?:ve| have)? (?:booked|reserved|found) (?:you|\w+ for you)",
    r"i(?:ll| can| could| will) (?:give|tell|find|get|send|show) you(?! my| our| that| what)",
    r"(?:do|did|will) you need (?:to know|an?|the)|^(?:(?:yes|ok|okay|sure) (?:, )?)?i can (?:book|reserve|make an?)",
    r"i (?:recommend|suggest)|we (?:offer|recommend|serve|provide)|youre welcome|you are welcome",
    r"your (?:reference|booking|reservation|order|table|tickets?|room|stay|budget)",
    r"^here (?:is|are)|^heres|let me (?:check|look|find|help)|let me know if you (?:need|have any (?:other|more))",
    r"(?<!if )(?<!that )you (?:can|should|will|might|may) (?:find|reach|try|enjoy|love|like|stay|visit)"
    r"(?! (?:me|us|a|an|one|some\w*))",
    r"(?:work|suit|be (?:ok|okay|fine|good)) for you|(?:take care of|look after) you",
    r"i(?:ll| will) (?:take care of|make sure|get (?:it|that) to you)",
    r"as an ai|the (?:customer|assistant|user)|feel free to|here to (?:help|assist)|(?:help|assist) you",
)
# A narrower `SERVING` for blame, which must be sure. A draft is cheap to write again, so it is held to the wider one.
SURELY_SERVING = _any_phrase(
    r"(?:can|may|shall) i (?:help|assist)(?= \W| you)|^would you like (?:anything|some)",
    r"(?:would you like|do you want) me to (?:book|reserve|make|find|look)",
    r"i(?:ve| have)? (?:booked|reserved|found) (?:you|(?:\w+ ){1,5}for you)|(?:here|happy|glad) to (?:help|assist) you",
    r"your (?:reference|confirmation)(?: number)? is|your (?:booking|reservation|table|order) (?:is|has been|was)",
    r"as an ai|^i (?:would )?(?:recommend|suggest) (?:the|_)|^we (?:offer|serve)",
)
WISH = _any_phrase(
    r"need\w*|want\w*|like|love|look\w*|search\w*|prefer\w*|hop\w+|interest\w*|should|must|ha(?:ve|s) to|please|find",
    r"try\w*|book\w*|reserv\w+|will|would|id|ill|itll|lets|make|fine|ok|okay|good|great|work\w*|mood|called|name",
    r"plan\w*|going to be|as long as",
)
# A tale or a statement of fact, where a wish was meant.
TELLING = _any_phrase(
    r"(?:i|we)(?:ve| have| had| just| already| recently)* (?:had|been|went|stayed|visited|ate|tried|found|booked|took)",
    r"^(?:it|they|this|that|the \w+(?: \w+)?) (?:is|are|has|have|was|were|serves?|offers?|costs?|leaves|arrives)",
    r"^(?:its|theyre|theres|there is|there are|we have)(?! _ (?:people|of us|adults))",
    r"^i have an? (?!party|group|family|budget|question)\w+ (?:from|to|at|on|for|leaving)",
)
# No customer says this, whatever the move.
NONSENSE = _any_phrase(
    r"who (?:is|are) (?:the|their|its)|whos the|are you (?:available|free|open|able) (?:for|to me)",
    r"i(?:ll| will) ask (?:them|you|him|her)|do you (?:have|know) my (?!ref|conf|book|order)\w+|for a while",
    r"rather not (?:\w+ ){1,4}without|i think you (?:might|may|will|can|could) find",
    r"(?<!can )(?<!could )(?<!may )(?:i|we)(?:ve| have| already have| made| have made) (?:a|an|the|my)"
    r" (?:reservation|booking) (?:for|at|on)",
    r"i(?:ve| have)? checked|is \. \.|^(?!.*\b(?:wh\w+|how|know|it)\b).* is \.$",
)
