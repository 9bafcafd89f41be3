# The worst error against speed.
plot_height = 1.9
key_extra = 0
x_title = speed_title
y_title = 'worst error / length of pair'
load 'style.gp'

stats data using 2 name 'ERROR' nooutput
eval speed_range
eval speed_axis('x', LOW_min, HIGH_max)
eval error_axis(ERROR_min, ERROR_max)

plot for [s=1:series_count] data using (of(s, $3)):2 with lines ls s lw 0.6 notitle, \
     for [s=1:series_count] data using (of(s, $3)):2:4:5 with xerrorbars ls s lw 1 \
         title series[s] at screen key_x(s), key_y(s)
