package clowder

// Validate reports, as an [*Error], how the draft breaks the contract's shape or bounds.
func (d Draft) Validate() error {
	var p problems
	d.Address.check(&p, "address")
	p.text("idempotencyKey", d.IdempotencyKey, maxKey)
	p.optionalText("replyTo", d.ReplyTo, maxName)
	p.optionalText("sourceEventId", d.SourceEventID, maxID)
	if d.Audience != nil {
		d.Audience.check(&p, "draftAudience")
		if d.Audience.Kind == AudienceSystem {
			p.add("draftAudience.kind", `is "system", which only the host may address`)
		}
	}
	if origin := d.Payload.Provenance.Origin; origin != nil && origin.Kind == OriginHost {
		p.add("payload.provenance.origin.kind", `is "host", which a draft may not claim`)
	}
	d.Payload.check(&p, "payload", MaxElementsPerOperation)
	return p.err()
}

func (a Address) check(p *problems, path string) {
	oneOf(p, path+".kind", a.Kind, HandleThread, HandleBinding)
	p.text(path+".handle", a.Handle, maxName)
}

func (h MessageHandle) check(p *problems, path string) {
	oneOf(p, path+".kind", h.Kind, HandleMessage)
	p.text(path+".token", h.Token, maxID)
}

// Validate reports, as an [*Error], how the request breaks the contract's shape or bounds.
func (r AppendRequest) Validate() error {
	var p problems
	r.Handle.check(&p, "handle")
	p.text("operationId", r.OperationID, maxKey)
	p.integer("baseRevision", r.BaseRevision, 0, maxInteger)
	checkElements(&p, "", r.Elements, MaxElementsPerOperation)
	return p.err()
}

// Validate reports, as an [*Error], how the request breaks the contract's bounds.
func (r SubscribeRequest) Validate() error {
	var p problems
	p.text("handle", r.Handle, maxName)
	return p.err()
}

// Validate reports, as an [*Error], how the request breaks the contract's bounds.
func (r ReadRequest) Validate() error {
	var p problems
	p.text("subscriptionId", r.SubscriptionID, maxShortID)
	p.integer("limit", int64(r.Limit), 1, MaxReadEvents)
	return p.err()
}

// Validate reports, as an [*Error], how the request breaks the contract's bounds.
func (r AckRequest) Validate() error {
	var p problems
	p.text("subscriptionId", r.SubscriptionID, maxShortID)
	p.text("ackToken", string(r.AckToken), maxID)
	return p.err()
}

// Validate reports, as an [*Error], how the request breaks the contract's bounds.
func (r SnapshotRequest) Validate() error {
	var p problems
	p.text("subscriptionId", r.SubscriptionID, maxShortID)
	p.integer("maxItems", int64(r.MaxItems), 1, MaxSnapshotItems)
	p.optionalText("pageToken", string(r.PageToken), maxID)
	return p.err()
}

// Validate reports, as an [*Error], how the receipt breaks the contract's shape or bounds.
func (r SendReceipt) Validate() error {
	var p problems
	p.text("messageId", r.MessageID, maxID)
	p.text("threadId", r.ThreadID, maxID)
	p.integer("revision", r.Revision, 1, maxInteger)
	r.Handle.check(&p, "messageHandle")
	p.integer("publishSequence", r.Sequence, 0, maxInteger)
	return p.err()
}

// Validate reports, as an [*Error], how the receipt breaks the contract's bounds.
func (r AppendReceipt) Validate() error {
	var p problems
	p.text("messageId", r.MessageID, maxID)
	p.integer("revision", r.Revision, 1, maxInteger)
	p.count("appliedElementIds", len(r.ElementIDs), 1, MaxElementsPerOperation)
	for i, id := range r.ElementIDs {
		p.text(item("appliedElementIds", i), id, maxShortID)
	}
	p.integer("appendSequence", r.Sequence, 0, maxInteger)
	return p.err()
}

// Validate reports, as an [*Error], how the result breaks the contract's bounds.
func (r SubscribeResult) Validate() error {
	var p problems
	p.text("subscriptionId", r.SubscriptionID, maxShortID)
	return p.err()
}

// Validate reports, as an [*Error], how the result breaks the contract's shape or bounds.
func (r ReadResult) Validate() error {
	var p problems
	switch {
	case r.Stale && (len(r.Events) > 0 || r.AckToken != ""):
		p.add("stale", "is true, so events must be empty and ackToken null")
	case (len(r.Events) > 0) != (r.AckToken != ""):
		p.add("ackToken", "must be set exactly when there are events")
	}
	p.optionalText("ackToken", string(r.AckToken), maxID)
	p.count("events", len(r.Events), 0, MaxReadEvents)
	for i, event := range r.Events {
		event.check(&p, item("events", i))
	}
	return p.err()
}

// Validate reports, as an [*Error], how the page breaks the contract's shape or bounds.
func (s SnapshotPage) Validate() error {
	var p problems
	if (s.NextPageToken == "") == (s.AckToken == "") {
		p.add("", "must have exactly one of nextPageToken and snapshotAckToken")
	}
	p.optionalText("nextPageToken", string(s.NextPageToken), maxID)
	p.optionalText("snapshotAckToken", string(s.AckToken), maxID)
	fewest := 0
	if s.NextPageToken != "" {
		fewest = 1
	}
	p.count("items", len(s.Items), fewest, MaxSnapshotItems)
	for i, envelope := range s.Items {
		envelope.check(&p, item("items", i))
	}
	return p.err()
}

// Validate reports, as an [*Error], how the delivery breaks the contract's shape or bounds.
func (d Delivery) Validate() error {
	var p problems
	p.text("deliveryId", d.ID, maxShortID)
	oneOf(&p, "threadHandle.kind", d.Address.Kind, HandleThread)
	p.text("threadHandle.handle", d.Address.Handle, maxName)
	d.Envelope.check(&p, "envelope")
	return p.err()
}
