//! The words that are known in any game. Mostly they suggest what to try first, or speak for a program.
//!
//! A few also take part in failing one. "Where words count" in `docs/game.md` lists every such place.

/// Terms separated by `|`, in lower case. Each starts a word; a `$` at its end makes it a whole one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Terms(pub &'static str);

pub const PAUSE: Terms = Terms(
    "press|hit$|push|tap$|enter to|return to|enter when|enter anything|type anything|[enter|<enter|(enter|pulsa|pulse|\
     presion|pression|aperte|appuy|entrée|drück|druk|premi$|premere|tryck|trykk|paina|naciśnij|wciśnij|нажми|натисн|押|按|엔터",
);
pub const START: Terms = Terms(
    "start|begin|play|ready|new game|set off|set out|empez|comenz|inici|jugar|commenc|jouer|démarr|spiel|los$|inizi|\
     cominci|gioca|começ|jogar|börja|aloit|zacz|rozpocz|başla|нача|игра|почат|開始|始|开始|시작",
);
pub const AGAIN: Terms = Terms(
    "again|replay|restart|another game|new game|otra vez|de nuevo|rejouer|recommenc|nochmal|noch einmal|erneut|ancora|\
     di nuovo|novamente|de novo|opnieuw|igen$|ponownie|ещё раз|еще раз|снова|もう一度|再玩|다시",
);
pub const WELCOME: Terms = Terms(
    "welcome|hello|hi$|hey$|greeting|hail$|well met|good morning|good day|howdy|ahoy|bienven|hola$|saludos|bonjour|salut|\
     willkommen|hallo|benvenut|ciao|bem-vind|bem vind|boas-vindas|olá|welkom|välkom|velkom|tervetuloa|witaj|witam|vítej|\
     hoş geld|selamat datang|bine ai venit|üdv|salve$|mae govannen|добро пожаловать|привет|ласкаво|вітаю|καλώς|ようこそ|欢迎|歡迎|환영|مرحب",
);
/// Said only to a winner.
pub const WON: Terms = Terms(
    "you win|you won|you have won|you've won|winner|victor|congrat|ganaste|has ganado|felicidades|felicitaciones|enhorabuena|\
     gagné|victoire|félicitations|gewonnen|glückwunsch|hai vinto|vittoria|complimenti|venceu|ganhou|vitória|parabéns|\
     gefeliciteerd|grattis|gratul|wygra|kazand|gagne$|felicitations|parabens|vitoria|glueckwunsch|onnea|selamat!|onnittel|vandt|tebrik|voitit|побед|выигра|поздравля|перемо|勝利|おめでとう|胜利|恭喜|赢|승리|축하",
);
/// Said to a winner, though a loser's score or a title might hold them too.
pub const SUCCEEDED: Terms = Terms(
    "win$|wins$|won$|triumph|champion|hero|success|succeed|prevail|conquer|surviv|escaped|made it|did it|well done|bravo|\
     hooray|hurra|huzzah|beat$|beaten|bested|defeated all|vanquish|cleared|saved|is yours|are free|are home|destroyed|\
     gan$|ganad|venci|venc$|lograste|sieg|geschafft|réussi|vinto|vann$|vant$|vundet|vyhr|nyert|câștig|menang|vicisti|zwyci|\
     νίκ|κέρδ|فزت|勝|クリア|通关|🏆|🎉|🥇|👑",
);
pub const LOST: Terms = Terms(
    "lose|lost|loose|loss$|game over|defeat$|fail|died|dead$|perish|perd|verlor|verloren|perso$|förlor|przegra|kaybett|\
     проигр|програ|поражен|負け|敗北|ゲームオーバー|输|失败|패배|💀",
);

/// Said to winners and losers alike.
pub const FAREWELL: Terms = Terms(
    "thank|bye$|goodbye|farewell|the end|gracias|adiós|fin$|merci|au revoir|danke|ende$|grazie|obrigad|спасибо|конец",
);

pub const SECONDS: Terms = Terms("second|sec$|secs$|s$|segund|sekund|секунд|秒");
pub const MINUTES: Terms = Terms("minut|min$|mins$|минут|分");

impl Terms {
    /// `text` is in lower case.
    pub fn within(self, text: &str) -> bool {
        self.0.split('|').any(|term| {
            let stem = term.trim_end_matches('$');
            text.contains(stem)
                && text.match_indices(stem).any(|(at, _)| {
                    let is_inside_word = text[..at].ends_with(is_joined) && stem.starts_with(is_joined);
                    !is_inside_word && starts(&text[at..], term)
                })
        })
    }

    pub fn start(self, text: &str) -> bool {
        self.0.split('|').any(|term| starts(text, term))
    }

    /// Also finds a term that is written with its letters apart, as in a banner.
    pub fn spelled_within(self, text: &str) -> bool {
        let letters: String = text.chars().filter(|character| character.is_alphabetic()).collect();
        self.within(text) || self.0.split('|').any(|term| term.len() > 4 && letters.contains(term))
    }
}

fn starts(text: &str, term: &str) -> bool {
    match term.strip_suffix('$') {
        Some(word) => text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_joined)),
        None => text.starts_with(term),
    }
}

/// Part of a word, in a script that puts spaces between words.
fn is_joined(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{3000}'
}
