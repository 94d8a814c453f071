#include "engine/event.h"

#include "engine/proxy.h"

void event_touch_active(Event *event, const Model *model, const Segment *segment, const Body *body) {
    Contact contact = segment->active.contacts[0];
    contact_measure(&contact, &model->collider, segment->size, proxy_position(body, event->position));
    event_touch(event, contact.primitive, contact.normal, model->shot->ball.radius, NULL);
}
