package credential

import (
	"strings"
	"sync"
)

// meaning is the set of the lists below that have a word.
type meaning uint8

const (
	secretWord meaning = 1 << iota
	passwordWord
	switchWord
	describingWord
	identifierWord
	settingWord
)

var vocabulary = sync.OnceValue(func() map[string]meaning {
	words := make(map[string]meaning, 512)
	for m, list := range map[meaning]string{
		secretWord:     secretWords,
		passwordWord:   passwordWords,
		switchWord:     switchWords,
		describingWord: describingWords,
		identifierWord: identifierWords,
		settingWord:    settingWords,
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] |= m
		}
	}
	return words
})

// meaningOf looks up a word of a name, and its singular.
func meaningOf(word string) meaning {
	m := vocabulary()[word]
	if singular, isPlural := strings.CutSuffix(word, "s"); isPlural {
		m |= vocabulary()[singular]
	}
	return m
}

// listed reports whether a list has the word, or its singular. A list has a space on both sides of each word.
func listed(list, word string) bool {
	singular, isPlural := strings.CutSuffix(word, "s")
	return hasWord(list, word) || isPlural && len(singular) > 1 && hasWord(list, singular)
}

func hasWord(list, word string) bool {
	const longestWord = 24
	return len(word) <= longestWord && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

const (
	secretWords = " pat auth authorization bearer jwt cookie sig signature credential cred secret mnemonic" +
		" apikey authkey appkey psk "
	passwordWords = " pass pw psw pswd pword dbpass pgpass sshpass pin" +
		" kennwort senha clave contrasena wachtwoord haslo heslo parola sifre mdp "
	// switchWords start the name of a setting about credentials: MAX_TOKEN, --no-auth.
	switchWords = " max min num no enable disable skip require show hide "
	// describingWords end the name of something that belongs to a credential: TOKEN_FILE, AUTH_MODE.
	describingWords = " file filename path dir directory folder url uri endpoint host port domain mode type method" +
		" scheme provider backend store storage source strategy flow format env var variable name id arn prefix user" +
		" username email scope limit count budget length size ttl timeout expiry expires lifetime interval enabled" +
		" disabled required command cmd helper stdin issuer audience region algorithm version header location "
	// identifierWords end the name of something public that may look random.
	identifierWords = " id sha sha1 sha256 sha512 commit rev revision ref digest checksum fingerprint version model" +
		" tenant project account org organization workspace bucket arn subscription warehouse "
	// settingWords end the name of something that is no credential.
	settingWords = " level profile transport lang language locale encoding charset tz timezone zone tool toolset" +
		" feature capabilities cap option opt arg flag home root server hostname address addr database db dbname" +
		" schema catalog table collection index namespace cluster context environment stage branch repo repository" +
		" owner team group role label tag title description instruction prompt browser engine driver platform image" +
		" shell editor term theme style agent accept origin proxy debug log output input pattern filter include" +
		" exclude extension module package plugin service site instance topic queue channel ms seconds byte" +
		" tokens retries depth uid sslmode security vault config preset policy protocol target variant network" +
		" subdomain country currency categories directories repositories libraries pythonpath src dst from with" +
		" python pull device ide prebuilt comment "
	signInModes = " true false yes no on off none null auto oauth oauth2 bearer basic token required optional" +
		" interactive browser pat apikey api-key api_key jwt env default "
)
