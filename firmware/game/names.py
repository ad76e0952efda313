"""When two names are one player's. MicroPython itself knows the case of A to Z alone.

These tables have Latin, Greek and Cyrillic letters. Text is taken apart by slices, since a loop
over it would keep each character in the heap for good.
"""

_CAPITALS = (
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞĀĂĄĆĈĊČĎĐĒĔĖĘĚĜĞĠĢĤĦĨĪĬĮĲĴĶĹĻĽĿŁŃŅŇŊŌŎŐŒŔŖŘŚŜŞŠŢŤŦŨŪŬŮ"
    "ŰŲŴŶŸŹŻŽƠƯȘȚΆΈΉΊΌΎΏΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩΪΫЀЁЂЃЄЅІЇЈЉЊЋЌЍЎЏАБВГДЕЖЗИЙКЛМНОПРСТУФХЦ"
    "ЧШЩЪЫЬЭЮЯҐẠẢẤẦẨẪẬẮẰẲẴẶẸẺẼẾỀỂỄỆỈỊỌỎỐỒỔỖỘỚỜỞỠỢỤỦỨỪỬỮỰỲỴỶỸςİ"
)
_SMALL = (
    "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþāăąćĉċčďđēĕėęěĝğġģĥħĩīĭįĳĵķĺļľŀłńņňŋōŏőœŕŗřśŝşšţťŧũūŭů"
    "űųŵŷÿźżžơưșțάέήίόύώαβγδεζηθικλμνξοπρστυφχψωϊϋѐёђѓєѕіїјљњћќѝўџабвгдежзийклмнопрстуфхц"
    "чшщъыьэюяґạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹσi"
)
# Each accent that can follow a letter: those letters, and what they become with it.
_ACCENTS = {
    "\u0300": ("aeiouеиâăêôơưy", "àèìòùѐѝầằềồờừỳ"),
    "\u0301": ("aeiouyclnrszαεηιουωгкâăêôơư", "áéíóúýćĺńŕśźάέήίόύώѓќấắếốớứ"),
    "\u0302": ("aeioucghjswyạẹọ", "âêîôûĉĝĥĵŝŵŷậệộ"),
    "\u0303": ("anoiuâăeêôơưy", "ãñõĩũẫẵẽễỗỡữỹ"),
    "\u0304": ("aeiou", "āēīōū"),
    "\u0306": ("aegiouуиạ", "ăĕğĭŏŭўйặ"),
    "\u0307": ("cegz", "ċėġż"),
    "\u0308": ("aeiouyιυеі", "äëïöüÿϊϋёї"),
    "\u0309": ("aâăeêioôơuưy", "ảẩẳẻểỉỏổởủửỷ"),
    "\u030a": ("au", "åů"),
    "\u030b": ("ou", "őű"),
    "\u030c": ("cdelnrstz", "čďěľňřšťž"),
    "\u031b": ("ou", "ơư"),
    "\u0323": ("aeioơuưy", "ạẹịọợụựỵ"),
    "\u0326": ("st", "șț"),
    "\u0327": ("cgklnrst", "çģķļņŗşţ"),
    "\u0328": ("aeiu", "ąęįų"),
}


def folded(name: str) -> str:
    """Without outer spaces, in small letters, and with each accent joined to its letter."""
    name = name.encode().strip().lower().decode()
    if len(name.encode()) == len(name):
        return name
    letters: list[str] = []
    for at in range(len(name)):
        letter = _swapped(name[at : at + 1], _CAPITALS, _SMALL)
        if letters and letter in _ACCENTS and letters[-1] in _ACCENTS[letter][0]:
            letter = _swapped(letters.pop(), *_ACCENTS[letter])
        letters.append(letter)
    return "".join(letters)


def without_accents(name: str) -> str:
    name = folded(name)
    if len(name.encode()) == len(name):
        return name
    letters = [name[at : at + 1] for at in range(len(name))]
    for bare, accented in _ACCENTS.values():
        letters = [_swapped(letter, accented, bare) for letter in letters]
    return "".join(letters)


def _swapped(letter: str, old: str, new: str) -> str:
    at = old.find(letter)
    return letter if at < 0 else new[at : at + 1]
