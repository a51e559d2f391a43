package main

import (
	"strings"
	"testing"
	"time"
)

func TestEveryInstanceHasARecipeOrASource(t *testing.T) {
	for _, in := range instances() {
		if in.k < 1 || (in.published > 0) != (in.publishedBy != "") {
			t.Errorf("%v: k or the published time is malformed", in)
		}
		if _, err := in.points(); in.generated() && err != nil {
			t.Errorf("%v: %v", in, err)
		}
		for _, file := range in.files() {
			if !strings.Contains(sourcesOf([]string{file}), file) {
				t.Errorf("%v: no collection holds %s", in, file)
			}
		}
	}
}

func TestRecipesHaveTheSizeAskedFor(t *testing.T) {
	for name, recipe := range recipes {
		var first, second strings.Builder
		if writePoints(&first, recipe(100, 2, 3)) != nil || writePoints(&second, recipe(100, 2, 3)) != nil || first.String() != second.String() {
			t.Errorf("%s is not repeatable", name)
		}
		if rows := strings.Count(first.String(), "\n"); rows != 100 {
			t.Errorf("%s has %d rows, want 100", name, rows)
		}
	}
}

func TestUnfinishedRowsEarnNoRatio(t *testing.T) {
	in := instance{suite: "s", data: "iris", objective: "kmeans", k: 2, published: 1234, publishedBy: "them"}
	done := outcome{Status: "optimal", Method: "prices", Cost: 1.5, Nodes: 1, Sizes: []int{600, 400}, Columns: []string{"x"}, wall: time.Second / 2, memory: 12e6}
	stopped := done
	stopped.Status, stopped.Gap, stopped.wall = "time_limit", 0.025, time.Minute

	var text strings.Builder
	table := newTable(&text, []instance{in}, false, false)
	table.add(measurement{instance: in, outcome: done})
	table.add(measurement{instance: in, outcome: stopped})
	table.conclude()
	const want = `| iris | 1,000 × 1 | 2 | 0.500 s | 12 MB | prices | 1 | 1.5 | optimal | 1,234 s (them) | 2,500× |
| iris | 1,000 × 1 | 2 | 60.00 s | 12 MB | prices | 1 | 1.5 | time_limit, gap 2.5e-02 | 1,234 s (them) |  |

1 of 2 rows finished, in 0.500 s each (geometric mean) and 0.500 s at most.
The published times, from other hardware, are 2,500 times as long (geometric mean of 1).
`
	if !strings.HasSuffix(text.String(), want) {
		t.Errorf("got\n%s\nwant it to end with\n%s", text.String(), want)
	}
}
