#!/bin/sh
# Runs a build on the examples, to all digits, so that two builds can be compared.
# usage: examples.sh PROGRAM
set -eu

for scene in man/examples/*.scene; do
    "$1" "$scene" -p 17 -c t,x,y,z,vx,vy,vz,event,surface,nx,px,energy,distance,wx
done
"$1" man/examples/tennis-ball.scene man/examples/court.scene -p 17
"$1" man/examples/bowl.scene --friction 0.2 --rolling 0.01 --drag 0.1 --plane 1,0,0,-0.2 -p 17
"$1" man/examples/galton.scene --sweep x:0.01:0.3:50 --last -p 17
for box in 0,0:0.15,0.3 0,0,0:0.07,0.3,0.07; do
    "$1" -g 9.81 -r 0.01 -e 0.5 --friction 0.3 --rolling 0.02 --box $box --random-balls "40:$box" -t 1 -p 17
done
"$1" --vary x:normal:0:1 --vary mass:normal:1:1 --vary y:uniform:0:1 --last -p 17
"$1" man/examples/yard.scene --aim 6.5,1 -n 2 -p 17 -c vx,vy,t,path,miss
"$1" man/examples/funnel.scene --format svg
"$1" -g 3 - --last <man/examples/drop.scene
"$1" --bounds -9,-5:9,5 --random-bars 1000:seed=7 --print-scene
