package view

import "fmt"

// Status keeps one line up to date on a terminal, and shows nothing elsewhere. An empty text clears it.
func (c *Console) Status(text string) {
	if !c.Msg.Terminal {
		return
	}
	c.Flush()
	fmt.Fprintf(c.stderr, "\r%s\r", fit(text, c.Msg.Width-1))
}

// Waiting says what is being waited for, until done is called.
func (c *Console) Waiting(doing string) (done func()) {
	if c.JSON() {
		return func() {}
	}
	c.Status(doing + "...")
	return func() { c.Status("") }
}
