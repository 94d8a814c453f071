#include "engine/event.h"

#include "engine/proxy.h"

void event_touch_active(Event *event, const Model *model, const Segment *segment, real s, const Body *body) {
    Contact contact = segment->active.contacts[0];
    contact_renew(&contact, &model->collider,
                  &(Place){proxy_position(body, event->position),
                           sum_plus(segment->clock, s * segment->motion.path.unit), segment->size});
    event_touch(event, contact.primitive, contact.normal, model->shot->ball.radius, NULL);
}
