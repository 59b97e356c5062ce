package bundle_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheWindowsLocationGoesToTheStandIn(t *testing.T) {
	const code = `globalThis.window = globalThis; globalThis.__location = "stand-in";
		const of = (win) => win.location, maybe = (win) => win?.location, { location: taken } = window;
		const place = Object.assign(Object.create(null), { location: "Paris" }), { location } = place, nested = { place };
		class A { #p = place; location() { return this.#p.location } }
		class B extends A { location() { return super.location() } }
		const gone = { location: 1 }; delete gone.location;
		console.log(of(window), maybe(window), taken, window.location, of(place), maybe(), location, nested.place.location,
			new B().location(), [...place.location].length, JSON.stringify([place, gone]), "win.location")`
	assert.Equal(t, `stand-in stand-in stand-in stand-in Paris undefined Paris Paris Paris 5 [{"location":"Paris"},{}] win.location`,
		newFixture(t).run(files{"main.js": code}))
}
