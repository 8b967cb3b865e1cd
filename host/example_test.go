package host_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/plugfest/plugfest/host"
	"github.com/plugfest/plugfest/host/clowder"
)

// A builtin plugin answers a user, and is then stopped from passing its guess off as the user's wish.
func Example() {
	ctx := context.Background()
	h, err := host.Open("", host.Options{}) // in memory; give a path to keep it
	check(err)
	defer h.Close()

	check(h.GrantPreset(ctx, "planner", clowder.CapSend, clowder.CapAppend))
	check(h.Grant(ctx, "planner", clowder.CapOnMessage)) // L2: never in a preset
	address, err := h.IssueHandle(ctx, host.Scope{Instance: "planner", Thread: "lunch", Send: true, Subscribe: true})
	check(err)

	question, err := h.Post(ctx, host.Post{
		Thread: "lunch",
		Actor:  clowder.Actor{Kind: clowder.ActorUser, ID: "user"},
		Payload: clowder.Payload{
			Provenance: clowder.Provenance{Status: clowder.UserIntent},
			Elements:   []clowder.Element{clowder.Text("question", "What shall we eat?")},
		},
	})
	check(err)

	plugin := h.Plugin("planner")
	var answer clowder.SendReceipt
	check(plugin.Deliver(ctx, address.Handle, question.MessageID, func(ctx context.Context, d clowder.Delivery) (err error) {
		answer, err = plugin.Send(ctx, clowder.Draft{
			Address:        d.Address,
			IdempotencyKey: d.ID, // a repeated delivery then sends nothing twice
			ReplyTo:        d.Envelope.MessageID,
			Payload: clowder.Payload{
				Provenance: clowder.Provenance{Status: clowder.Inference},
				Elements:   []clowder.Element{clowder.Text("guess", "Probably soup.")},
			},
		})
		return err
	}))

	order := clowder.Text("order", "Order the soup.")
	order.DerivedFrom, order.Status = "guess", clowder.UserIntent
	_, err = plugin.AppendElements(ctx, clowder.AppendRequest{Handle: answer.Handle, OperationID: "order-1", Elements: []clowder.Element{order}})
	fmt.Println(errors.Is(err, clowder.ErrValidation), err)

	messages, err := h.Messages(ctx, "lunch", "", 10)
	check(err)
	for _, m := range messages {
		text, _ := m.Payload.Elements[0].Text()
		fmt.Printf("%s (%s): %s\n", m.Actor.ID, m.Payload.Provenance.Status, text)
	}
	// Output:
	// true VALIDATION: element "order" claims user_intent, but its source "guess" is inference
	// user (user_intent): What shall we eat?
	// planner (inference): Probably soup.
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
