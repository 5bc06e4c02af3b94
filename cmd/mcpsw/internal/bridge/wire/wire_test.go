package wire_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/mcpsw/mcpsw/cmd/mcpsw/internal/bridge/wire"
)

func TestEventsWithEveryLineEnd(t *testing.T) {
	const stream = "\ufeffid: 1\nretry: 7\ndata: a\ndata:b\n\n" +
		": comment\n\nevent: x\nid: 2\ndata: c\n\nid: 3\ndata: half"
	for _, end := range []string{"\n", "\r", "\r\n"} {
		text := strings.ReplaceAll(stream, "\n", end)
		for _, reader := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			var at wire.Position
			var got []string
			events := wire.NewEvents(reader, &at)
			for event := range events.All() {
				got = append(got, event.Name+"="+string(event.Data))
			}
			if !slices.Equal(got, []string{"=a\nb", "x=c"}) || events.Err() != nil {
				t.Errorf("with %q: read %q, %v", end, got, events.Err())
			}
			if at != (wire.Position{LastID: "2", Retry: 7 * time.Millisecond}) {
				t.Errorf("with %q: ended at %+v", end, at)
			}
		}
	}
}

func TestParseRefusesWhatIsNoMessage(t *testing.T) {
	const start = `{"jsonrpc":"2.0","result":`
	deep := start + strings.Repeat("[", 8<<20)
	for _, text := range []string{
		"", "null", "[]", "[1]", `{"JSONRPC":"2.0"}`, start + "1}}", start + "1} {}",
		start + "\"a\nb\"}", start + "01}", deep,
	} {
		if _, ok := wire.Parse([]byte(text)); ok {
			t.Errorf("%.60q passed", text)
		}
	}
	wide := start + "[" + strings.Repeat("{},", 200_000) + "{}]}"
	if _, ok := wire.Parse([]byte(wide)); !ok {
		t.Error("a long flat list was refused")
	}
}
